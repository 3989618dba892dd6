"""What the banner says about records that have just been read or opened."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import (
    QAction,
)

from kldgui.gui.shell.banner import Banner
from kldgui.gui.shell.files import Files
from kldgui.pipeline.collection import parted_since_format_1
from kldgui.pipeline.triage.status import Tally
from kldgui.presenters import duplicates
from kldgui.wording import counted


class Announcements(QObject):
    def __init__(self, banner: Banner, files: Files, commands: Mapping[str, QAction]) -> None:
        super().__init__(banner)
        self._banner, self._files, self._commands = banner, files, commands
        for command in (commands["duplicates"], commands["imports"]):
            command.triggered.connect(lambda _=False, action=command.trigger: banner.drop_offer(action))

    def follow_change(self) -> None:
        """A problem has been dealt with, and a count of conflicts may no longer hold."""
        self._banner.drop_problem()
        self._banner.drop_offer(self._commands["Triage"].trigger)

    def announce_import(self) -> None:
        session = self._files.session
        assert session
        sources = list(session.state.sources.values())
        latest = [source for source in sources if source.round == sources[-1].round]
        problems = sum(len(source.problems) for source in latest)
        records = counted(sum(source.size for source in latest), "record")
        text = f"Read {records} from {counted(len(latest), 'file')}."
        self._banner.hide()
        if problems:
            text += f" {counted(problems, 'entry', 'entries')} had a problem."
            self._banner.show_message(text, "news", ("Show the report", self._commands["imports"].trigger))
        if len(sources) > 1 or session.state.judgements:
            session.told.emit(text)
        session.run(duplicates.counts, lambda found: self._announce_counts(text, *found, len(sources) > 1))

    def _announce_counts(self, text: str, counts: Tally, possible: int, merged: bool) -> None:
        if counts.conflicts:
            self._banner.show_message(
                f"{text} The verdicts differ on {counted(counts.conflicts, 'record')}.",
                "news",
                ("Settle in Triage", self._commands["Triage"].trigger),
            )
        elif (possible or (merged and counts.duplicates)) and self._banner.isHidden():
            found = [counted(counts.duplicates, "duplicate")] if counts.duplicates else []
            if possible:
                found.append(f"{counted(possible, 'possible duplicate')} to check")
            text += f" The project has {' and '.join(found)}." + " Copies count once." * (not possible)
            self._banner.show_message(
                text, "news", ("Review duplicates", self._commands["duplicates"].trigger)
            )

    def announce_migration(self) -> None:
        if (session := self._files.session) and session.state.judgements:
            session.run(parted_since_format_1, self._announce_parted)

    def _announce_parted(self, records: list[int]) -> None:
        if records and (session := self._files.session):
            self._banner.show_message(
                f"{counted(len(records), 'record needs', 'records need')} another look. kldgui 0.1 "
                "copied a decision from what it took for a duplicate, "
                "which now counts as another work. Triage asks again.",
                "news",
                ("List them", partial(session.list_records, records)),
            )
