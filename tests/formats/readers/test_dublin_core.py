"""Dublin Core."""

from tests.formats.samples import read


def test_qualified_dublin_core(tmp_path):
    values = [
        ("title", "none", "Owls"),
        ("description", "provenance", "Sent in"),
        ("description", "abstract", "They hunt."),
    ]
    body = "".join(f'<dcvalue element="{a}" qualifier="{b}">{text}</dcvalue>' for a, b, text in values)
    (record,) = read(tmp_path, f'<dublin_core schema="dc">{body}</dublin_core>').records
    assert (record.title, record.abstract) == ("Owls", "They hunt.")
