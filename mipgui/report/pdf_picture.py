"""A PNG on a PDF page."""

import hashlib
import struct

from reportlab.pdfbase.pdfdoc import PDFDictionary, PDFName, PDFStream
from reportlab.platypus import Flowable

_SIGNATURE_BYTES = 8


class Picture(Flowable):
    """An 8-bit RGB PNG at ``scale`` points a pixel, or less where it would not fit in ``most`` points.

    PDF reads a PNG's compressed rows as they are. ReportLab's own image would unpack and pack them again,
    which takes most of the time of a report.
    """

    def __init__(self, png: bytes, scale: float, most: tuple[float, float]) -> None:
        super().__init__()
        self._rows = _chunks(png, b"IDAT")
        self._pixels = struct.unpack_from(">II", _chunks(png, b"IHDR"))
        scale = min(scale, *(room / side for room, side in zip(most, self._pixels, strict=True)))
        self.width, self.height = (side * scale for side in self._pixels)
        self.hAlign = "CENTER"

    def draw(self) -> None:
        name, (columns, rows) = hashlib.sha256(self._rows).hexdigest()[:16], self._pixels
        description = {
            "Type": PDFName("XObject"),
            "Subtype": PDFName("Image"),
            "Width": columns,
            "Height": rows,
            "ColorSpace": PDFName("DeviceRGB"),
            "BitsPerComponent": 8,
            "Filter": PDFName("FlateDecode"),
            "DecodeParms": PDFDictionary({"Predictor": 15, "Colors": 3, "Columns": columns}),
        }
        if not self.canv.hasForm(name):
            self.canv._doc.addForm(name, PDFStream(PDFDictionary(description), self._rows))
        self.canv.scale(self.width, self.height)
        self.canv.doForm(name)


def _chunks(png: bytes, wanted: bytes) -> bytes:
    """The joined content of a PNG's chunks of one type."""
    found, start = [], _SIGNATURE_BYTES
    while start < len(png):
        length, kind = struct.unpack_from(">I4s", png, start)
        if kind == wanted:
            found.append(png[start + 8 : start + 8 + length])
        start += length + 12
    return b"".join(found)
