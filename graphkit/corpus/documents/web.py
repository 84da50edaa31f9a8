"""The paragraphs of a web page, as a reader sees them. Lexbor repairs the markup as browsers do."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from graphkit.corpus.documents import unwrapping
from graphkit.corpus.documents.sentences import BREAK

BLOCK = re.compile(
    "address|article|aside|blockquote|body|caption|center|d[dlt]|details|div|fieldset|figcaption|figure|footer"
    "|form|h[1-6r]|header|hgroup|legend|li|main|menu|nav|[ou]l|p|pre|section|summary|table|t[dhr]"
)
UNREAD = """
    script, style, noscript, template, title, nav, body > header, body > footer, iframe, object, svg, math,
    canvas, audio, video, select, textarea, button, datalist, dialog:not([open]), noframes, noembed, rt, rp,
    rtc, del, pre > code,
    [hidden], [aria-hidden=true], .hidden, .sr-only, .visually-hidden, .screen-reader-text,
    [role=navigation], [role=search], [role=banner], [role=contentinfo], [role=doc-toc], [role=doc-pagebreak],
    #toc, .toc, .navbox, .mw-editsection, .pagenum, .headerlink
"""
# Notes and their markers, as EPUB, Pandoc, Sphinx, MediaWiki, Word, LibreOffice and Project Gutenberg mark them.
NOTES = r"""
    [role=doc-noteref], [role=doc-footnote], [role=doc-endnote], [role=doc-endnotes], [role=doc-backlink],
    [epub\:type~=noteref], [epub\:type~=footnote], [epub\:type~=footnotes], [epub\:type~=endnote],
    [epub\:type~=endnotes], [epub\:type~=rearnote], [epub\:type~=pagebreak],
    .footnote, .footnotes, #footnotes, .endnote, .endnotes, .footnote-ref, .footnote-reference, .noteref,
    .fnanchor, .notemark, .sdfootnoteanc, sup.reference, ol.references, .reflist,
    a[href^="#_ftn"], a[href^="#_edn"], div[id^=sdfootnote], div[style*="mso-element:footnote"],
    div[style*="mso-element:endnote"], div[id^=ftn], div[id^=edn], li[id^=fn], p[id^=fn], div[id^=fn]
"""
HIDDEN = re.compile(r"(?i)(?<![\w-])(display\s*:\s*none|visibility\s*:\s*hidden)")
MARKER = re.compile(r"\s*(?:\[\w{1,3}\]|\(?\d{1,3}\)?|[*†‡]+)\s*")
# In XHTML this is an empty element. In HTML it would take in the rest of the page.
SELF_CLOSED = re.compile(r"<(script|title|style|iframe|textarea|span|div|a)(\s[^<>]*+(?<=/)|/)>")
END = "\f"  # of a paragraph


def paragraphs(html: str) -> list[str]:
    page = LexborHTMLParser(SELF_CLOSED.sub(_closed, html))
    if not page.body:
        return []
    unread = {node.mem_id for node in page.css(f"{UNREAD}, {NOTES}")} - {page.body.mem_id}
    text = re.sub(rf"{BREAK}(?:[ \n\t\xa0]*+{BREAK})+", END, "".join(_pieces(page.body, unread)))
    return text.split(END)


def _closed(tag: re.Match[str]) -> str:
    # `<a href=/wiki/>` has only an address that ends so.
    return f"{tag[0]}</{tag[1]}>" if tag[0][-3] in "\"' " or tag[2] == "/" else tag[0]


def _pieces(body: LexborNode, unread: set[int]) -> Iterator[str]:
    # No recursion, since tags that old pages leave open nest thousands deep.
    waiting: list[LexborNode | str] = [body]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            yield node
        elif node.is_text_node:
            yield node.text_content or ""
        elif node.is_element_node:
            edge = END if BLOCK.fullmatch(node.tag or "") else ""
            if node.mem_id in unread or HIDDEN.search(node.attrs.get("style") or "") or _is_marker(node):
                continue
            if node.tag == "br":
                yield BREAK
            elif node.tag == "pre" and not node.css_first("code, br"):
                yield END.join(["", *unwrapping.paragraphs(node.text()), ""])
            else:
                waiting += [edge, *reversed(list(node.iter(include_text=True))), edge]


def _is_marker(node: LexborNode) -> bool:
    """A note's number: a raised link within the page, or one in brackets. The 2 of m² has no link."""
    if node.tag == "sup":
        linked = node.css_first('a[href*="#"]')
        return bool(linked or re.fullmatch(r"\[.{1,30}\]|[*†‡]+", node.text().strip()))
    if node.tag == "a" and "#" in (node.attrs.get("href") or "") and MARKER.fullmatch(text := node.text()):
        return bool(node.css_first("sup")) or not text.strip().isdigit()
    return False
