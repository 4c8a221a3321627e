"""Safe XML parsing, for GraphML and GEXF."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from emp_core.errors import InputError


def parse_xml(text: str, root_tag: str) -> Element:
    """The document, with namespaces taken off the tags: writers disagree about them."""
    try:
        root = fromstring(text.lstrip())
    except DefusedXmlException:
        raise InputError("XML entities are not allowed. Save the file without its DOCTYPE.") from None
    except ParseError as error:
        raise InputError(f"the XML is damaged or cut off: {error}.") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag != root_tag:
        raise InputError(f"the XML starts with <{root.tag}>, and not with <{root_tag}>.")
    return root


def required(element: Element, name: str) -> str:
    value = element.get(name)
    if value is None:
        raise InputError(f"one <{element.tag}> has no {name}.")
    return value
