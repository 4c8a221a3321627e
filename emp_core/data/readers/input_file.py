"""One file's name and bytes."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import PurePosixPath

import chardet

from emp_core.data.readers.reading import Reading
from emp_core.errors import InputError
from emp_core.progress import pulse

# With a hundred code pages to choose from, a few accented names too often fit a rare one.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "iso8859-2", "cp1251", "cp1254", "cp932", "shift_jis", "gb18030", "cp949"),
)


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
        encoding = "utf-8" if self.is_sheet else reading.options.encoding or self._encoding(reading)
        try:
            text = self.content.decode(encoding)
        except UnicodeError:
            raise InputError(f"this is not {encoding} text. Set its encoding.") from None
        pulse()
        text = unicodedata.normalize("NFC", text)  # macOS writes an accent as a second character
        return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")

    def _encoding(self, reading: Reading) -> str:
        size = len(self.content) + 1  # the first accent may be on the last line
        found = chardet.detect(self.content, max_bytes=size, include_encodings=ENCODINGS, compat_names=False)
        encoding = found["encoding"]
        if encoding is None:
            raise InputError(
                "this is not text, nor a supported binary format. If it is text, set its encoding."
            )
        if not encoding.startswith(("ascii", "utf")):
            reading.notes.append(
                f"The text is not Unicode, and was read as {encoding}. If names look wrong, set the encoding."
            )
        return encoding
