import html
from base64 import b64encode
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medslot.errors import FormatError
from medslot.formats.markup import plain_text

LINES = ["Allergies:", "codeine", "Medications:", "naproxen 250–500 mg bid", "digoxin 125 µg, ½ tab if HR <100 & K >4"]
CLEAN = "\n".join(LINES)
ESCAPED = [html.escape(line).replace("–", "&ndash;").replace("µ", "&#181;").replace("½", "&#xBD;") for line in LINES]
RTF_BODY = "\\par\r\n".join(LINES).replace("–", "\\endash ").replace("µ", "\\u181?").replace("½", "\\'bd")
RTF = r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fnil\fcharset0 Arial;}}{\*\generator Riched20;}\pard\f0\fs20 %s\par}"


def mail(body, subtype, encoding):
    message = EmailMessage()
    message["From"] = "clinic@example.org"
    message.set_content(body, subtype, cte=encoding)
    return message.as_string()


def each(template, lines=ESCAPED, between=""):
    return between.join(template.format(line) for line in lines)


@pytest.mark.parametrize(
    "stored",
    [
        each("<p>{}</p>"),
        each("<P class=MsoNormal><SPAN style='color:red'>{}<o:p></o:p></SPAN></P>", between="\r\n\r\n"),
        each("<div>{}<br></div>"),
        each("<p>{}</p>", LINES),
        each("<p>{}"),
        f"<ul>\n{each('  <li>{}</li>', between=chr(10))}\n</ul>",
        f"<table>{each('<tr><td><p>{}</p></td></tr>')}</table>",
        f"<text>{each('<paragraph><content ID={{0}}>{}</content></paragraph>')}</text>",
        f"<!DOCTYPE html><html><head><title>Note</title><style>a</style></head><!-- x -->{each('<div>{}</div>')}",
        f'<?xml version="1.0" encoding="utf-8"?><div xmlns="http://www.w3.org/1999/xhtml">{"<br/>".join(ESCAPED)}</div>',
        f"<html><body>{each('<p>{}</p>', ESCAPED[:3])}</body></html>{each('<p>{}</p>', ESCAPED[3:])}",
        f"<html><body><pre>{chr(10).join(ESCAPED)}</pre></body></html>",
        f"<div><span>{chr(10).join(ESCAPED)}</span></div>",
        CLEAN.replace("Allergies:", "<b>Allergies:</b>"),
        html.escape(each("<p>{}</p>")),
        "\n".join(ESCAPED),
        *(mark.join(LINES) for mark in ("<br>", "<BR />", "<br>\r\n", "</br>", "_x000D_\n")),
        *(mark.join(LINES) for mark in ("\\n", "\\r\\n", "\\\\n", "\\.br\\", "\\X0A\\")),
        "\\.br\\".join(LINES).replace("&", "\\T\\").replace("Allergies:", "\\H\\Allergies:\\N\\"),
        CLEAN.encode("unicode_escape").decode().replace("\\x", "\\u00"),
        "\\n".join(LINES[:3]) + "\n" + "\\n".join(LINES[3:]),
        each("<p>{}</p>", between="\\n"),
        RTF % RTF_BODY,
        "\r\n" + RTF % RTF_BODY + "\0",
        (RTF % RTF_BODY).replace("\\", "\\E\\"),
        (RTF % RTF_BODY).replace("\\", "\\\\"),
        RTF % LINES[0] + RTF % RTF_BODY.partition("\n")[2],
        LINES[0] + "\n" + RTF % RTF_BODY.partition("\n")[2],
        "\ufeff" + RTF % RTF_BODY,
        CLEAN + "ocf_blob\0",
        CLEAN.encode().decode("cp1252"),
        CLEAN.encode().decode("latin-1"),
        CLEAN.replace("µ", "Âµ"),
        repr(CLEAN.encode()),
        "\\X000a\\".join(LINES).replace("–", "\\XE28093\\"),
        "_x000D__x000A_".join(LINES),
        each("<p><![CDATA[{}]]></p>", LINES),
        mail(each("<p>{}</p>"), "html", "quoted-printable"),
        mail(each("<p>{}</p>"), "html", "base64"),
    ],
)
def test_a_stored_note_is_the_clean_note(stored):
    assert plain_text(stored) == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        "Hold if BP <120, >90 or <b and >a",
        "Mr <PATIENT> saw <DOCTOR NAME> on <DATE>; p<a>0",
        "<NAME>Ann</NAME> <ann@example.org>",
        "Insulin am&pm; D&C; I&O; R & L",
        "See C:\\notes\\scan.pdf, \\\\nas\\reports\\new and D:\\T\\Notes",
        "Take oral\\rectal",
        "Denies pain\\nausea.\nOn aspirin\\naproxen.",
        "{rtf} 5\\10 mg",
        "a\r\nb  \xa0",
        "From: Ann\nSubject: refill\n\nINR=20, K=3D",
        "CAFÉ – 2×½ tab, château",
        "\n".join(["B12", "digoxin"] * 30),
    ],
)
def test_plain_text_stays_as_it_is(text):
    assert plain_text(text) == text


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("<p>1<span>0</span>&nbsp;mg</p>", "10 mg"),
        (
            "<p>warfarin <s>5</s><del>4</del><span style='text-decoration: line-through'>3</span>2 mg</p>",
            "warfarin 2 mg",
        ),
        ("<p>a</p><p style='display:none'>b</p><p>&nbsp;</p><p>c</p>", "a\n\nc"),
        ("<p>a<br>b</p><p>c</p>", "a\nb\n\nc"),
        ("<p>10<sup>6</sup> units, 1<sup>1</sup>/<sub>2</sub> tabs, m<sup>2</sup></p>", "10^6 units, 1 1/2 tabs, m2"),
        ('<p>50 <font face="Symbol">m</font>g</p>', "50 µg"),
        ("<p>If x<y or <a week, ask <DOCTOR></p><p>then stop</p>", "If x<y or <a week, ask <DOCTOR>\nthen stop"),
        ("<table><tr><th>Drug<th>Dose<tr><td>digoxin<td><p>1 tab</p></table>", "Drug\tDose\ndigoxin\t1 tab"),
        ("<div>" * 300 + "a", "a"),
        ("<p></p>", ""),
        ("P:\\nstop naproxen\\nreview", "P:\nstop naproxen\nreview"),
        (RTF % r"warfarin {\strike 5}\strike 4\strike0 {\v x}2 mg", "warfarin 2 mg"),
        (RTF % r"\trowd digoxin\cell 1\~tab\cell\row 10{\super 6} units", "digoxin\t1 tab\n10^6 units"),
        (r"{\rtf1{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}}50 {\f1\fs20 m}g or 5 \f1 m\f0 g}", "50 µg or 5 µg"),
        (RTF % r"warfarin {\strike {\b 5}}\deleted {\i 4}3\plain 2 mg", "warfarin 2 mg"),
        (RTF % r"{\strike a\par b}c{\v {\*\bkmkstart d}}", "c"),
        (RTF % r"1\super 1\nosupersub /2 tabs\column 1\nestcell 2", "1 1/2 tabs\n1\t2"),
        (RTF % r"{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt digoxin}}{\shprslt digoxin}}", "digoxin"),
        (r"{\rtf1\mac\ansicpg10000 5\'d010 mg}", "5–10 mg"),
        ("<style>.c1{text-decoration:line-through}</style><p><i class='c0 c1'>5</i><b hidden>4</b>2 mg</p>", "2 mg"),
        ('<paragraph><id root="1"/><content revised="delete">10</content>5 mg</paragraph>', "5 mg"),
        (
            '<p><input type="checkbox" checked>digoxin <input value="1">'
            "<select><option>mg</option><option selected>tab</option></select></p>",
            "[x] digoxin 1 tab",
        ),
        ("<p class=MsoNormal>metoprolol\nsuccinate</p>", "metoprolol succinate"),
        ("Content-Transfer-Encoding: quoted-printable\n\nmetformin 10=\n00 mg", "metformin 1000 mg"),
        (RTF % "a" + "\nAddendum", "a\nAddendum"),
        (r"{\rtf1 cut\par sho", "cut\nsho"),
    ],
)
def test_what_the_author_saw_is_kept(stored, shown):
    assert plain_text(stored) == shown


@pytest.mark.parametrize(
    "stored",
    [b64encode(CLEAN.encode()).decode(), "0x" + CLEAN.encode().hex(), "\\x" + CLEAN.encode().hex(), "%PDF-1.4"],
)
def test_an_encoded_note_does_not_pass_for_one_without_drugs(stored):
    with pytest.raises(FormatError, match="base64, hex or PDF"):
        plain_text(stored)


def test_html_that_is_too_deep_is_not_cut():
    with pytest.raises(FormatError, match="nested"):
        plain_text("<div>" * 5000 + "digoxin")


@given(st.lists(st.from_regex(r"[a-z5<>&µ]{1,6}( [a-z5<>&]{1,6}){0,3}", fullmatch=True), min_size=1, max_size=4))
def test_any_lines_come_back_from_html(lines):
    clean = "\n".join(lines)
    if plain_text(clean) == clean:
        assert plain_text(each("<div>{}</div>", map(html.escape, lines))) == clean
