<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-kldgui">
    <comment>kldgui project</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="kldgui"/>
    <glob pattern="*.kldgui"/>
  </mime-type>
</mime-info>
