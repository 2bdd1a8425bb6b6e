"""A view that works on the desk and in a notebook cell alike."""

from dataclasses import dataclass

from bethemodel.desk import assets


@dataclass(frozen=True, repr=False)
class View:
    """`html` is an escaped fragment, styled by the desk's sheets named in `styles`. `text` says the same in words."""

    html: str
    text: str
    styles: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        # The last two classes stop MathJax from reading two dollar signs as a formula.
        css = assets.styles("theme.css", *self.styles)
        return f'<style>{css}</style><div class="btm btm-view tex2jax_ignore mathjax_ignore">{self.html}</div>'
