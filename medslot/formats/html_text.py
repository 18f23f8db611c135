"""The text of an HTML note, a line for each paragraph, item and table row."""

import re
from typing import Any

from medslot.errors import FormatError

_BLOCKS = (
    "p|div|li|tr|h[1-6]|dt|dd|blockquote|section|article|header|footer|address|center|pre|hr"
    "|paragraph|item|caption|title"  # Of CDA.
)
_KNOWN = (
    f"{_BLOCKS}|br|html|head|body|meta|link|style|script|ul|ol|dl|list|table|thead|tbody|tfoot|col|colgroup|td|th|span"
    "|font|a|b|i|u|s|em|strong|strike|del|ins|sub|sup|small|big|code|tt|mark|label|img|input|wbr|nobr|content|select|option|[ovw]:\\w+"
)
_VALUE = r"""(?:"[^"<]{0,100000}+"|'[^'<]{0,10000}+'|[^\s"'<>]++)"""
_ATTRIBUTES = rf"(?:\s++(?:[\w:-]++\s*+=\s*+{_VALUE}|nowrap|hidden|checked|selected|disabled|border|noshade))*+\s*+/?>"
_SURELY_HTML = re.compile(rf"</(?:{_KNOWN})\s*>|<(?:br|p|div|li|tr|html|body){_ATTRIBUTES}", re.IGNORECASE)
_ANGLE = re.compile(rf"<(?:/?([A-Za-z][\w:-]*+)({_ATTRIBUTES})?|(!--|!\[|!doctype|\?xml))?", re.IGNORECASE)
_IS_KNOWN = re.compile(_KNOWN).fullmatch
_BLOCK = re.compile(rf"<(?:{_BLOCKS})[\s/>]", re.IGNORECASE)
_BREAK = re.compile(r"(?:\r?\n)?</?br\b[^<>]*>(?:[ \t]*\r?\n)?", re.IGNORECASE)
_UNSEEN = re.compile(r"line-through|display\s*:\s*none", re.IGNORECASE)
_CLASS_RULE = re.compile(r"\.([\w-]++)\s*+\{([^{}]*+)\}")
_CDATA = re.compile(r"<!\[CDATA\[|\]\]>")
_CELL_END = "\ue000"


def is_html(text: str) -> bool:
    """Tell markup from the likes of "BP <120, >90" and "<PATIENT>"."""
    return _SURELY_HTML.search(text) is not None


def html_to_text(html: str) -> str:
    """Return what a browser shows, less what is struck out."""
    from inscriptis.html_engine import Inscriptis
    from lxml.etree import ParserError
    from lxml.html import HTMLParser, document_fromstring

    html = _escaped(_CDATA.sub("", html))
    blocks = len(_BLOCK.findall(html))
    has_own_lines = blocks < 2 and not (blocks and (_BREAK.search(html) or "MsoNormal" in html))  # Text, with tags.
    html = _BREAK.sub("\n", html) if has_own_lines else html
    parser = HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    try:
        # A parser drops what follows the end of the page, such as an addendum.
        tree = document_fromstring(re.sub(r"(?i)</(?:body|html)\s*>", "", html).encode(), parser)
        if parser.error_log.filter_from_fatals():
            raise RecursionError
        has_paragraphs = any(p.text_content().strip() for p in tree.iterfind(".//p[br]"))
        _simplify(tree)
        text = Inscriptis(tree, _layout(tree, has_paragraphs=has_paragraphs, has_own_lines=has_own_lines)).get_text()
    except ParserError:  # Tags around nothing.
        return ""
    except RecursionError:
        raise FormatError("its HTML is nested too deeply to be read. Export it as plain text.") from None
    lines = (line.replace("\xa0", " ").split(_CELL_END) for line in text.split("\n"))
    return "\n".join("\t".join([first.rstrip(), *map(str.strip, rest)]).rstrip() for first, *rest in lines).strip("\n")


def _escaped(html: str) -> str:
    """Keep each "<" that opens no tag, since a parser would swallow the words after it."""
    closed = {name.lower() for name in re.findall(r"</([\w:-]+)\s*>", html)}

    def angle(found: re.Match[str]) -> str:
        name = (found[1] or "").lower()
        is_tag = _IS_KNOWN(name) or name in closed or found[0].endswith("/>")
        has_attribute = html[found.end() : found.end() + 40].partition(">")[0].count('="') > 0
        return found[0] if found[3] or (is_tag and (found[2] or has_attribute)) else f"&lt;{found[0][1:]}"

    return _ANGLE.sub(angle, html)


def _simplify(tree: Any) -> None:
    rules = (rule for sheet in tree.iter("style") for rule in _CLASS_RULE.findall(sheet.text or ""))
    unseen_classes = {name for name, style in rules if _UNSEEN.search(style)}
    for element in list(tree.iter()):
        style = element.get("style", "")
        if _is_unseen(element, unseen_classes):
            element.tag = "script"
        elif element.tag == "input":  # A form shows what was typed or ticked.
            kind = element.get("type", "text").lower()
            mark = "[x]" if "checked" in element.attrib else "[ ]"
            element.tag = "span"
            element.text = {"text": element.get("value", ""), "checkbox": mark, "radio": mark}.get(kind, "") + " "
        elif element.tag in ("td", "th"):
            # Laid out side by side, the lines of neighbouring cells would run into each other.
            inner = [child for child in element.iter() if _BLOCK.match(f"<{child.tag}>")]
            for child in (element, *inner) if len(inner) == 1 else (element,):
                child.tag = "span"
            element.tail = _CELL_END
        elif element.tag in ("table", "tr", "ul", "ol", "li"):
            element.tag = "div"
        elif element.tag == "sup" and (element.text or "").isdigit():  # 10<sup>6</sup> must not become 106.
            previous = element.getprevious()
            before = element.getparent().text if previous is None else previous.tail or previous.text_content()
            if (before or "")[-1:].isdigit():
                element.text = (" " if (element.tail or "").startswith(("/", "⁄")) else "^") + element.text
        elif element.text == "\xa0" and element.tag in ("p", "div", "o:p") and not len(element):
            element.text = _CELL_END  # An empty line, which the layout would drop.
        elif element.text == "m" and "symbol" in (element.get("face", "") + style).lower():
            element.text = "µ"


def _is_unseen(element: Any, unseen_classes: set[str]) -> bool:
    return bool(
        element.tag in ("s", "strike", "del")
        or "hidden" in element.attrib
        or element.get("revised") == "delete"  # Of CDA.
        or (element.tag == "option" and "selected" not in element.attrib)
        or _UNSEEN.search(element.get("style", ""))
        or unseen_classes.intersection(element.get("class", "").split())
    )


def _layout(tree: Any, *, has_paragraphs: bool, has_own_lines: bool) -> Any:
    """Most editors make a `p` of each line. Only where lines end in `br` does an empty line stand between them."""
    from inscriptis.css_profiles import STRICT_CSS_PROFILE
    from inscriptis.html_properties import Display, WhiteSpace
    from inscriptis.model.config import ParserConfig
    from inscriptis.model.html_element import HtmlElement

    css = {name: STRICT_CSS_PROFILE[name] for name in ("head", "script", "style", "pre")}
    css["body"] = HtmlElement(whitespace=WhiteSpace.pre if has_own_lines else WhiteSpace.normal)
    for name in {element.tag for element in tree.iter()} - css.keys():
        margin = int(has_paragraphs and name == "p")
        css[name] = HtmlElement(margin_before=margin, margin_after=margin)
        css[name].display = Display.block if _BLOCK.match(f"<{name}>") else Display.inline
        css[name].whitespace = None  # That of its parent.
    return ParserConfig(css=css)
