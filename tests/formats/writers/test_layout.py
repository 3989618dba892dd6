"""Records as one table."""

from tests.formats.exporting import export, rows_of
from tests.formats.samples import read


def test_the_columns_of_a_table(tmp_path):
    content = (
        "Label,Abstract,Title,ID,kld_keywords,kld_cluster,Empty\nx,N/A,Owls,7,old,9,\ny,Deep,Eels,7,old,9,\n"
    )
    export(tmp_path / "out.csv", read(tmp_path, content).records, ["7", "7-2"], kld_cluster="1")
    assert rows_of(tmp_path / "out.csv") == [
        [
            "id",
            "title",
            "abstract",
            "Label",
            "original_Abstract",
            "Empty",
            "original_ID",
            "kld_keywords",
            "kld_cluster",
        ],
        ["7", "Owls", "", "x", "N/A", "", "", "old", "1"],
        ["7-2", "Eels", "Deep", "y", "", "", "7", "old", "1"],
    ]
