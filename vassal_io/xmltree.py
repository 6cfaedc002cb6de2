"""XML from a stranger: no entities, and only so deep."""

from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from vassal_io import limits
from vassal_io.errors import FormatError


def parse_xml(data: bytes, source: str) -> Element:
    """The root element. `source` names the file in errors."""
    builder = TreeBuilder()
    depth = elements = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, elements
        depth += 1
        elements += 1
        if depth > limits.XML_DEPTH:
            raise FormatError(f"{source}: its XML is nested more than {limits.XML_DEPTH} deep")
        if elements > limits.XML_ELEMENTS:
            raise FormatError(f"{source}: its XML has more than {limits.XML_ELEMENTS:,} elements")
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def doctype(*_: object) -> None:
        raise FormatError(f"{source}: its XML declares a DOCTYPE or entities, which VASSAL never writes")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = builder.data
    parser.StartDoctypeDeclHandler = doctype
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise FormatError(f"{source}: its XML is damaged (line {parser.CurrentLineNumber})") from error
    return builder.close()
