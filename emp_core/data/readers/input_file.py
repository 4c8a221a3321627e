"""One file's name and bytes."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import PurePosixPath

from charset_normalizer import from_bytes

from emp_core.data.readers.reading import Reading
from emp_core.errors import InputError

UNICODE = ["utf_8", "utf_16", "utf_32"]
XML_CODE_PAGE = re.compile(rb"<\?xml[^>]{0,99}encoding=.(?!utf|(?:us-)?ascii)([\w-]+)", re.IGNORECASE)
WESTERN = "The text is not Unicode, and was read as Western European. If names look wrong, set the encoding."


@dataclass(frozen=True)
class InputFile:
    name: str  # as messages show it: with its archive, and with .gz
    path: PurePosixPath  # inside its archive or folder, and without .gz
    content: bytes
    bundled: bool = False  # found in an archive, a folder or a workbook, and not named by the user
    is_sheet: bool = False  # of a workbook, as tab-separated UTF-8

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def stem(self) -> str:
        return self.path.name[4:] if self.path.name.startswith("out.") and self.is_konect else self.path.stem

    @property
    def head(self) -> bytes:
        """The first bytes, in which ASCII signatures match whatever the encoding and the line ends."""
        narrow = re.sub(rb"^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)|\0", b"", self.content[:4096])
        return re.sub(rb"\r\n?", b"\n", narrow)

    @property
    def is_konect(self) -> bool:
        return re.match(rb"%\s*(a?sym|bip|bipartite)\s", self.head) is not None

    def text(self, reading: Reading) -> str:
        """The content as text, with every line ended by a line feed."""
        if not self.is_sheet:
            reading.settings.add("encoding")
        encoding = "utf-8" if self.is_sheet else reading.options.encoding
        text = self._decoded_as(encoding) if encoding else self._decoded(reading)
        text = unicodedata.normalize("NFC", text)  # macOS writes an accent as a second character
        return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")

    def _decoded_as(self, encoding: str) -> str:
        try:
            return self.content.decode(encoding)
        except UnicodeError:
            raise InputError(f"this is not {encoding} text.") from None

    def _decoded(self, reading: Reading) -> str:
        # Given a choice of code pages, statistics take Western names for others: Müller for Russian.
        declared = XML_CODE_PAGE.match(self.content)
        # With one byte to judge, the first encoding that fits wins. Statistics take some UTF-8 for cp1252.
        match = from_bytes(
            self.content,
            steps=1,
            chunk_size=1,
            threshold=100,
            cp_isolation=[*UNICODE, declared[1].decode() if declared else "cp1252"],
            preemptive_behaviour=False,
        ).best()
        if match is None or "\0" in str(match):
            raise InputError(
                "this is not text, nor a supported binary format. If it is text, set its encoding."
            )
        if match.encoding == "cp1252" and not declared:
            reading.notes.append(WESTERN)
        return str(match)
