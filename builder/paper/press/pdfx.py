"""One of the kit's PDFs as PDF/X-4 (ISO 15930-7)."""

from collections.abc import Mapping
from datetime import UTC, datetime
from hashlib import sha256
from io import BytesIO
from uuid import UUID

from pikepdf import Array, Dictionary, Name, Pdf
from pikepdf.models.metadata import encode_pdf_date

from builder.art.colour import channels
from builder.paper.press.inks import Inks
from builder.paper.press.separation import separate

STANDARD = "PDF/X-4"
MADE_ON = datetime(2000, 1, 1, tzinfo=UTC)
"""The standard demands a date. A fixed one lets the same data give the same bytes."""
_PDFX_ID = "{http://www.npes.org/pdfx/ns/id/}"


def as_pdfx(data: bytes, inks: Inks, spots: Mapping[str, str]) -> bytes:
    """`spots` names the colours, as `#rrggbb`, that get a plate of their own."""
    with Pdf.open(BytesIO(data)) as pdf:
        separate(pdf, inks, {tuple(c / 255 for c in channels(rgb)): name for rgb, name in spots.items()})
        for page in pdf.pages:
            # Links, which the standard bars from the printed area.
            if "/Annots" in page.obj:
                del page.obj.Annots
        pdf.Root.OutputIntents = Array([_output_intent(pdf, inks)])
        _describe(pdf, UUID(bytes=sha256(data + inks.profile + b"%d" % inks.limit).digest()[:16], version=4))
        saved = BytesIO()
        pdf.save(saved, deterministic_id=True, force_version="1.6")
        return saved.getvalue()


def _output_intent(pdf: Pdf, inks: Inks) -> Dictionary:
    intent = Dictionary(
        Type=Name.OutputIntent,
        S=Name.GTS_PDFX,
        OutputConditionIdentifier=inks.condition or "Custom",
        OutputCondition=inks.name,
        Info=inks.name,
        DestOutputProfile=pdf.make_stream(inks.profile, N=4),
    )
    if inks.condition:
        intent.RegistryName = "http://www.color.org"
    return intent


def _describe(pdf: Pdf, identity: UUID) -> None:
    with pdf.open_metadata(set_pikepdf_as_editor=False, update_docinfo=False) as about:
        about["dc:title"], about["dc:format"] = str(pdf.docinfo.Title), "application/pdf"
        about["xmp:CreatorTool"] = str(pdf.docinfo.Creator)
        for date in ("CreateDate", "ModifyDate", "MetadataDate"):
            about[f"xmp:{date}"] = MADE_ON.isoformat()
        about["xmpMM:DocumentID"] = about["xmpMM:InstanceID"] = f"uuid:{identity}"
        about["xmpMM:VersionID"], about["xmpMM:RenditionClass"] = "1", "default"
        about["pdf:Trapped"], about[f"{_PDFX_ID}GTS_PDFXVersion"] = "False", STANDARD
    pdf.docinfo.CreationDate = pdf.docinfo.ModDate = encode_pdf_date(MADE_ON)
    pdf.docinfo.Trapped, pdf.docinfo.GTS_PDFXVersion = Name("/False"), STANDARD
