"""Questions that tests ask of SVG elements."""


def found(markup, kind):
    """Every element of one kind, such as `text`, however deep it lies."""
    return [node for element in markup for node in element.get_xml().iter(kind)]


def texts(markup):
    return [node.text for node in found(markup, "text")]


def placed_texts(markup):
    return [(float(node.get("x")), float(node.get("y")), node.text) for node in found(markup, "text")]
