"""What stops every result is said once on a screen."""

import pytest
from PySide6.QtWidgets import QTabBar

from kldgui.gui.shell.workspace import PANELS


@pytest.mark.parametrize(
    ("titles", "settings"),
    [
        (["honey bees"], {}),
        (["the of and", "it is the"], {}),
        (["honey bees", "wax moths"], {"stemmer": "wordnet"}),
        (["honey bees", "wax moths"], {"preset": "paper", "epsilon": 0.5}),
    ],
)
def test_no_notice_is_repeated(app, tmp_path, titles, settings):
    rows = "".join(f"{title},{number}\n" for number, title in enumerate(titles))
    (tmp_path / "few.csv").write_text(f"title,category\n{rows}")
    app.open(tmp_path / "few.csv")
    app.session.set(**settings)
    for kind in PANELS:
        for tabs in [bar for bar in app.panel(kind.title).findChildren(QTabBar) if bar.isVisible()]:
            for place in range(tabs.count()):
                tabs.setCurrentIndex(place)
                app.settle()
                assert len(app.notices()) == len(set(app.notices()))
    app.panel("Clusters")
    assert len(app.notices()) == 1
