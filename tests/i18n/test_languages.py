from concurrent.futures import ThreadPoolExecutor

from bethemodel import i18n
from bethemodel.render.templates import Templates
from tests.i18n import pseudo

MESSAGE = "The desk has stopped."


def test_a_language_with_no_translation_is_english(monkeypatch):
    monkeypatch.setenv("BETHEMODEL_LANG", "../xx")
    assert (i18n.language(), i18n._(MESSAGE)) == ("en", MESSAGE)


def test_a_catalogue_translates_its_messages_and_leaves_the_rest(pseudo_language):
    assert i18n._(MESSAGE) == pseudo.scramble(MESSAGE) != MESSAGE
    assert [i18n._(text) for text in ("A learner's own words", "")] == ["A learner's own words", ""]


def test_one_thread_can_have_another_language(pseudo_language):
    with i18n.using_language("en"), ThreadPoolExecutor() as pool:
        assert (i18n.language(), pool.submit(i18n.language).result()) == ("en", pseudo.LANGUAGE)
    assert i18n.language() == pseudo.LANGUAGE


def test_a_value_in_a_translated_template_stays_text(tmp_path):
    page = '{% trans %}<b>{{ name }}</b>{% endtrans %} {{ _("Hello, %(name)s", name=name) }}'
    (tmp_path / "page.html").write_text(page, encoding="utf-8")
    assert Templates(tmp_path).render("page.html", name="<i>") == "<b>&lt;i&gt;</b> Hello, &lt;i&gt;"
