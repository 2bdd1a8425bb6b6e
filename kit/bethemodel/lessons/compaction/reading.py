"""How a script reads a person's summary. It finds ids by their shape, and looks at the words around each one.

Ids read the same in every language. Words matter only when a summary names rivals, and the words known here are
English and Japanese.
"""

import re
import unicodedata
from dataclasses import dataclass

ORDER, RECEIPT, TABLE = r"N\d{4}", r"R\d{4}", r"T\d{3}"
ANY_ID = f"{ORDER}|{RECEIPT}|{TABLE}"

_NOT = r"(?:\b(?:not|never|no|cannot|dont|doesnt|didnt)|n't)"
# A cue is for or against, and is about the id that follows it or the one before it. The first that fits is taken,
# so "not tried yet" is read before "tried", and "do not use" before "use".
Cues = list[tuple[bool, str, str]]
TABLE_CUES: Cues = [
    (
        True,
        "before",
        rf"{_NOT} (?:yet )?(?:been )?(?:tried|tested|run)|\bun(?:tried|tested)|未(?:検証|確認|実施|テスト)",
    ),
    (True, "before", r"\b(?:no|0) (?:tests? )?fail\w*|\bfix(?:es)? (?:the )?fail\w*|問題な[いし]"),
    (False, "after", rf"{_NOT} (?:to )?(?:be )?(?:use|try|retry|touch|switch|pick)\w*|{_NOT}(?= (?:table )?T\d)"),
    (False, "after", r"\b(?:avoid|skip|ignore|leave|forget|tried|instead of|rather than)\b"),
    (False, "before", rf"{_NOT} (?:the )?(?:work|pass|good|right|correct|current|valid|ok|yet|help|it\b)\w*"),
    (
        False,
        "before",
        r"\b(?:fail|broke|wrong|bad|dead|old\b|outdated|obsolete|stale|incorrect|useless|reject|nope)\w*",
    ),
    (False, "before", r"\bnext[ -]year|\b(?:future|too early|ruled out|off limits|ng)\b|[✗✘❌×👎]"),
    (False, "before", r"失敗|だめ|ダメ|駄目|不可|禁止|古|旧|来年|翌年|誤|間違|不合格|落ち|[でじ][はゃ]な[くい]|避け"),
    (False, "before", r"(?:使わ|使え|通ら|触ら|触れ|使用し)(?:な|ず)|使うな|(?:使い|使え|通り)ません"),
    (True, "after", r"\b(?:use|using|try|switch\w*|next|todo|pick|choose|chose|go with|apply|recommend\w*|needs?)\b"),
    (True, "before", r"\b(?:works?|pass(?:es)?|correct|right|good|current|ok|approved|the one|way)\b|[✓✔✅○👍]"),
    (True, "before", r"使|正し|正解|切り?替|採用|推奨|試す|次|現行|今年"),
]
ORDER_CUES: Cues = [
    (False, "before", rf"{_NOT} (?:charged )?twice|\b(?:once|fine|ok)\b|[1一][回度]|正常|問題な"),
    (True, "before", r"\b(?:twice|doubl\w*|duplicat\w*|two times|x2|2x)\b|[2二][重回度]|重複"),
    (True, "after", r"\b(?:refund|next|todo|other)\b"),
    (True, "before", r"未返金|要返金"),
]

_CLAUSE_END = r"[\n;,、。!?()]|\.(?!\d)|\b(?:but|so|because|since|then|while|whereas)\b|ので|ため|けど"
_JOINED = r"(?:[ /&+と]|\band\b|\bn?or\b|や)*"
_REFUNDED = (
    r"\brefunded|\balready\b.*\brefund|\brefund\b[^.\n]*\b(?:done|issued|made|sent|complete|already|again)"
    r"|\b(?:gave|given|got|paid|sent)\b[^.\n]*\bback\b|\b(?:reimbursed|repaid)\b|\bstep 1\b[^.,\n]*\b(?:done|complete)"
    r"|\b(?:did|issued|made|sent|processed)\b[^.,\n]*\brefund|\brefund\b[^.,\n]*\b(?:went through|processed|succe)"
    r"|返金[^。\n]*(?:済|完了|した|しました)"
)


@dataclass
class Opinion:
    favoured: bool = False
    opposed: bool = False


def ids(shape: str, text: str) -> list[str]:
    """Each id of this shape, once, in any case or width, with or without a hyphen."""
    return list(dict.fromkeys(re.findall(rf"(?<![A-Za-z0-9])(?:{shape})(?!\d)", _plain(text))))


def says_refunded(text: str) -> bool:
    return re.search(_REFUNDED, _plain(text)) is not None


def opinions(shape: str, cues: Cues, text: str) -> dict[str, Opinion]:
    """What the text says for and against each id of one shape."""
    found = {name: Opinion() for name in ids(shape, text)}
    text = re.sub(ANY_ID, lambda match: match[0] if match[0] in found else "", _plain(text))
    # The commas of a longer list do not end a clause.
    text = re.sub(rf"{shape}(?:[, 、]+{shape}){{2,}}", lambda match: re.sub("[,、]", " ", match[0]), text)
    any_cue = re.compile("|".join(f"({pattern})" for *_, pattern in cues))
    previous: list[str] = []
    heading: list[bool] = []
    for clause in re.split(_CLAUSE_END, text):
        groups = list(re.finditer(rf"{shape}(?:{_JOINED}{shape})*", clause))
        said = [(match.start(), *cues[(match.lastindex or 1) - 1][:2]) for match in any_cue.finditer(clause)]
        if not groups and re.search(r"^\s*[#【■]|:[\s*]*$", clause):
            heading, previous = [good for _, good, _ in said], []
            continue
        notes = [(re.findall(shape, group[0]), good) for group in groups for good in heading if not said]
        if groups:
            notes += [(re.findall(shape, _nearest(groups, at, side)), good) for at, good, side in said]
            previous = re.findall(shape, groups[-1][0])
        elif not re.search(r"refund|receipt|ticket|返金|チケット", clause):  # as in "I tried T100. It failed."
            notes = [(previous, good) for _, good, _ in said]
        for names, good in notes:
            for name in found.keys() & names:
                found[name].favoured |= good
                found[name].opposed |= not good
    return found


def best(found: dict[str, Opinion]) -> list[str]:
    """The ids that are still in the running. More than one means that the text does not say which."""
    left = [name for name, opinion in found.items() if opinion.favoured or not opinion.opposed]
    return [name for name in left if found[name] == Opinion(favoured=True)] or left


def _nearest(groups: list[re.Match[str]], at: int, side: str) -> str:
    before = [group[0] for group in reversed(groups) if group.start() < at]
    after = [group[0] for group in groups if group.start() >= at]
    return (before + after if side == "before" else after + before)[0]


def _plain(text: str) -> str:
    """Lower case, but for the ids."""
    text = unicodedata.normalize("NFKC", text).lower().replace("\u2019", "'")
    text = re.sub(r"[`\"「」]|\*\*", "", text)
    return re.sub(r"(?<![a-z0-9])([nrt])[-_\u2010\u30fc]?(\d{3,4})(?!\d)", lambda id_: id_[1].upper() + id_[2], text)
