"""Safe XML parsing, for GraphML and GEXF."""

from xml.etree.ElementTree import Element, ParseError, XMLParser

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, iterparse

from emp_core.errors import InputError
from emp_core.progress import PulsedBytes, pieces, pulsed


def parse_xml(text: str, root_tag: str) -> Element:
    """The document, with namespaces taken off the tags: writers disagree about them."""
    text, parser = text.lstrip(), XMLParser()
    try:
        # Entities are declared before the root, so the guarded parser, which is slow, need go no further.
        next(iterparse(PulsedBytes(text.encode()), ["start"], DefusedXMLParser(encoding="utf-8")))
        for piece in pieces(len(text), 2**20):
            parser.feed(text[piece])
        root = parser.close()
    except DefusedXmlException:
        raise InputError("XML entities are not allowed. Save the file without its DOCTYPE.") from None
    except ParseError as error:
        raise InputError(f"the XML is damaged or cut off: {error}.") from None
    for element in pulsed(root.iter()):
        element.tag = element.tag.rpartition("}")[2]
    if root.tag != root_tag:
        raise InputError(f"the XML starts with <{root.tag}>, and not with <{root_tag}>.")
    return root


def required(element: Element, name: str) -> str:
    value = element.get(name)
    if value is None:
        raise InputError(f"one <{element.tag}> has no {name}.")
    return value
