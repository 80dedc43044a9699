"""Build mipgui.app, in a disk image, into dist/. It is for the processor of the Mac that builds it."""

import platform
from pathlib import Path

from freeze import BUILD, download, empty_folder, freeze, is_quick, run


def build_disk_image(application: Path, quick: bool) -> Path:
    volume = empty_folder(BUILD / "dmg")
    # Unlike a plain copy, this keeps the links and attributes that the signature covers.
    run("ditto", application, volume / application.name)
    run("codesign", "--verify", "--deep", "--strict", volume / application.name)
    (volume / "Applications").symlink_to("/Applications")
    image = download(f"macos-{platform.machine()}.dmg")
    packing = ["-fs", "HFS+", "-format", "UDZO" if quick else "ULMO"]
    run("hdiutil", "create", "-ov", "-volname", "mipgui", *packing, "-srcfolder", volume, image)
    return image


if __name__ == "__main__":
    quick = is_quick(__doc__)
    print(build_disk_image(freeze() / "mipgui.app", quick))
