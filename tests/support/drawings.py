"""Questions that tests ask of SVG elements."""


def found(markup, kind):
    """Every element of one kind, such as `text`, however deep it lies."""
    return [node for element in markup for node in element.get_xml().iter(kind)]


def texts(markup):
    """Live text, and that which is drawn as outlines."""
    return [text for node in found(markup, None) if (text := node.text or node.get("aria-label"))]


def placed_texts(markup):
    return [(float(node.get("x")), float(node.get("y")), node.text) for node in found(markup, "text")]
