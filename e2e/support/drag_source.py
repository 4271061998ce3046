"""Show a small window in the screen's corner, from which a file can be dragged."""

import sys
from pathlib import Path

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk  # noqa: E402 - the versions must be chosen first


def main(path: Path) -> None:
    source = Gtk.Button(label="Drag this file")
    source.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, None, Gdk.DragAction.COPY)
    source.drag_source_add_uri_targets()
    source.connect("drag-data-get", lambda _widget, _context, data, _info, _time: data.set_uris([path.as_uri()]))
    source.connect("drag-end", lambda *_: Gtk.main_quit())
    window = Gtk.Window(type=Gtk.WindowType.POPUP)
    window.add(source)
    window.move(0, 700)
    window.show_all()
    Gtk.main()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
