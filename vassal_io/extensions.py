"""A module's extensions: the files in its `_ext` folder, whose components VASSAL adds to the module's own."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

from vassal_io import limits
from vassal_io.archive import BUILD_FILES, Archive, is_zip, opened
from vassal_io.buildfile import children, flag, kind
from vassal_io.errors import FormatError
from vassal_io.sequence import split
from vassal_io.xmltree import parse_xml

_NAME_ATTRIBUTES = ("name", "mapName", "entryName")


def extensions_folder(module: Path) -> Path:
    return module.parent / f"{module.stem}_ext"


def extension_files(module: Path) -> list[Path]:
    """In the order that VASSAL loads them. Those in the `inactive` folder inside are not loaded."""
    folder = extensions_folder(module)
    files = sorted(folder.iterdir()) if folder.is_dir() else []
    files = [file for file in files if file.is_file() and not file.name.startswith(".")]
    if len(files) > limits.EXTENSIONS:
        raise FormatError(f"{folder}: holds more than the limit of {limits.EXTENSIONS} extensions")
    return files


def extend(module: Element, file: Path) -> list[Element] | None:
    """Add an extension's components to a module's, and return them. None if the file is no extension."""
    extension = _root_of(file)
    if extension is None:
        return None
    made_for = extension.get("module", module.get("name"))
    if not flag(extension, "anyModule") and made_for != module.get("name"):
        raise FormatError(f"{file}: is an extension of {made_for}, not of {module.get('name')}")
    added: list[tuple[Element, Element]] = []
    for element in children(extension, "ExtensionElement"):
        path = element.get("target", "")
        steps = [split(step, ":") for step in split(path, "/")] if path else []
        target = _find(module, steps)
        if target is None:
            for holder, component in added:
                holder.remove(component)
            raise FormatError(f"{file}: extends {steps[-1][-1]}, which this module does not have")
        for component in element[:1]:
            target.append(component)
            added.append((target, component))
    return [component for _, component in added]


def _root_of(file: Path) -> Element | None:
    """VASSAL goes by a file's content, whatever it is called."""
    with opened(file) as stream:
        if not is_zip(stream):
            return None
        archive = Archive(stream, str(file))
        name = next((name for name in BUILD_FILES if name in archive.names), None)
        root = parse_xml(archive.read(name, limits.XML_BYTES), f"{file}: {name}") if name else None
    return root if root is not None and kind(root) == "ModuleExtension" else None


def _find(parent: Element, steps: Sequence[list[str]]) -> Element | None:
    """Follow a path of classes and names. Where no name fits, VASSAL tries each component of the class."""
    if not steps:
        return parent
    (tag, *name), rest = steps[0], steps[1:]
    of_class = [child for child in parent if child.tag == tag]
    named = [child for child in of_class if name and name[0] in map(child.get, _NAME_ATTRIBUTES)]
    found = (_find(child, rest) for child in named[:1] or of_class)
    return next((element for element in found if element is not None), None)
