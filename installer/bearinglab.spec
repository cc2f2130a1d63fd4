# The PyInstaller recipe for all three systems. Run by installer/build.py, which makes the icons first.
import sys
from pathlib import Path

HERE = Path(SPECPATH)
ROOT = HERE.parent
sys.path[:0] = [str(HERE), str(ROOT)]

import bundle
from engine import VERSION
from engine.reading.formats.dispatch import READERS
from start import OLDEST_MACOS

WORK = Path(workpath).parent
analysis = Analysis(
    [str(HERE / "frozen.py")],
    pathex=[str(ROOT)],
    datas=bundle.resource_files(ROOT) + [(str(WORK / bundle.NOTICES), ".")],
    excludes=bundle.EXCLUDED_MODULES,
    hiddenimports=[f"engine.reading.formats.{name.split('.')[0]}" for name in READERS.values()],
    # As source, since the LGPL lets users replace them.
    module_collection_mode={"nptdms": "py", "asammdf": "py"},
)
binaries, datas = bundle.trimmed(analysis.binaries, analysis.datas)
if sys.platform == "linux":
    binaries += bundle.linux_libraries(binaries)
    datas += bundle.linux_fonts() + bundle.linux_audio()
    bundle.add_system_notices(binaries + datas, WORK / bundle.NOTICES)

pyz = PYZ(analysis.pure)


def executable(name, **options):
    # UTF-8 mode: a path or a JSON answer is spelled the same in every locale and code page.
    utf8 = [("X utf8", None, "OPTION")]
    return EXE(pyz, analysis.scripts, utf8, exclude_binaries=True, name=name, upx=False, **options)


if sys.platform == "win32":
    looks = {"icon": str(WORK / "bearinglab.ico"), "version": bundle.windows_version(VERSION)}
    programs = [executable("BearingLab", console=False, **looks), executable("console", **looks)]
else:
    programs = [executable("bearinglab", console=sys.platform != "darwin")]

folder = COLLECT(*programs, binaries, datas, name="BearingLab", upx=False)

if sys.platform == "darwin":
    MODEL_TYPE = "org.bearinglab.model"
    BUNDLE(
        folder,
        name="BearingLab.app",
        icon=str(WORK / "bearinglab.icns"),
        bundle_identifier="org.bearinglab.BearingLab",
        version=VERSION,
        info_plist={
            "CFBundleVersion": VERSION,
            "LSMinimumSystemVersion": f"{OLDEST_MACOS}.0",
            "NSHighResolutionCapable": True,
            "NSMicrophoneUsageDescription": "BearingLab records vibration from the input that you choose.",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "BearingLab model",
                    "CFBundleTypeRole": "Viewer",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [MODEL_TYPE],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": MODEL_TYPE,
                    "UTTypeDescription": "BearingLab model",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["blmodel"]},
                }
            ],
        },
    )
