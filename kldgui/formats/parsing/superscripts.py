"""Superscripts and subscripts in a workbook's cells. calamine drops their formatting: 10⁶ would be 106."""

import html
import io
import re
import shutil
import zipfile

from kldgui.formats.parsing.characters import lowered, raised

_SIGNS = {"xl/sharedStrings.xml": b'<vertAlign val="su', "content.xml": b'style:text-position="'}
_XLSX_RUN = re.compile(rb'(<vertAlign val="(super|sub)script"/>(?:<[^<>]*/>)*+</rPr><t[^<>]*>)([^<]+)')
_ODS_STYLE = re.compile(
    rb'<style:style style:name="([^"]+)"[^<>]*><style:text-properties[^<>]* '
    rb'style:text-position="(?:(super|[1-9])|sub|-)'
)
_ODS_SPAN = re.compile(rb'(<text:span text:style-name="([^"]+)">)([^<]+)')


def with_scripts_spelt(archive: zipfile.ZipFile) -> io.BytesIO | None:
    """The workbook with these as characters, or None if it has none."""
    for name in _SIGNS.keys() & archive.namelist():
        if _SIGNS[name] in (text := archive.read(name)) and (spelt := _spelt(text)) != text:
            with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
                copy.writestr(name, spelt)
                for other in set(archive.namelist()) - {name}:
                    with archive.open(other) as given, copy.open(other, "w") as written:
                        shutil.copyfileobj(given, written)
            file.seek(0)
            return file
    return None


def _spelt(text: bytes) -> bytes:
    is_raised = {b"super": True, b"sub": False} | {name: bool(up) for name, up in _ODS_STYLE.findall(text)}

    def spell(run: re.Match[bytes]) -> bytes:
        if run[2] not in is_raised:
            return run[0]
        plain = html.unescape(run[3].decode())
        return run[1] + html.escape(raised(plain) if is_raised[run[2]] else lowered(plain)).encode()

    return _ODS_SPAN.sub(spell, _XLSX_RUN.sub(spell, text))
