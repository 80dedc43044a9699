"""rdata's parser, taught the raw vectors in which a phyloseq object keeps its sequences."""

from typing import Any

from rdata.parser import DEFAULT_ALTREP_MAP, RObject, RObjectType
from rdata.parser._parser import parse_r_object_info
from rdata.parser._xdr import ParserXDR


class _Parser(ParserXDR):
    def parse_R_object(
        self, reference_list: Any = None, bytecode_rep_list: Any = None, info_int: int | None = None
    ) -> RObject:
        start = self.file.tell()
        info = parse_r_object_info(self.parse_int()) if info_int is None else None
        if info is None or info.type != RObjectType.RAW:
            self.file.seek(start)
            return super().parse_R_object(reference_list, bytecode_rep_list, info_int)
        value = self.parse_string(self.parse_int())
        attributes = self.parse_R_object(reference_list, bytecode_rep_list) if info.attributes else None
        return RObject(info=info, value=value, attributes=attributes)


def parse_r(data: bytes) -> RObject:
    """The tree of an unpacked .rds or .RData file."""
    body = memoryview(data)[data.index(b"X\n\x00") + 2 :]
    return _Parser(body, expand_altrep=True, altrep_constructor_dict=DEFAULT_ALTREP_MAP).parse_all().object
