"""Brings Qt's own texts, numbers and font into line with the program's language and region."""

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from engine.core.language.choice import ENGLISH, language, region
from engine.presentation.reports.style import CHINESE_FONTS

_FONTS = {"zh": ("Microsoft YaHei UI", *CHINESE_FONTS)}  # not shown


def install(app: QApplication) -> None:
    """Before any widget is made."""
    QLocale.setDefault(_number_locale())
    if language() != ENGLISH:
        app.installTranslator(qt_translator(language(), app))
    if family := next(filter(QFontDatabase.hasFamily, _FONTS.get(language(), ())), None):
        font = app.font()
        font.setFamilies([family, *font.families()])
        app.setFont(font)


def qt_translator(code: str, owner: QApplication | None = None) -> QTranslator:
    """Empty where Qt lacks that language."""
    translator, folder = QTranslator(owner), QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    translator.load(QLocale(code), "qtbase", "_", folder)
    return translator


def _number_locale() -> QLocale:
    """The system's, unless the region has fallen back on the neutral forms."""
    system = QLocale.system()
    agrees = (system.decimalPoint(), system.zeroDigit()) == (region().decimal_mark, "0")
    return system if agrees else QLocale.c()
