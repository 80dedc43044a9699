<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-mipgui">
    <comment>mipgui study</comment>
    <icon name="mipgui"/>
    <glob pattern="*.mipgui"/>
  </mime-type>
</mime-info>
