"""The set-up of Qt's own texts, number formats and font for the program's language and region."""

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from engine.core.language.choice import ENGLISH, language, region
from engine.presentation.reports.style import CHINESE_FONTS

_FONTS = {"zh": ("Microsoft YaHei UI", *CHINESE_FONTS)}  # not shown


def install(app: QApplication) -> None:
    """Set Qt's number locale, translator and font. Call this before any widget is made."""
    QLocale.setDefault(_number_locale())
    if language() != ENGLISH:
        app.installTranslator(qt_translator(language(), app))
    if family := next(filter(QFontDatabase.hasFamily, _FONTS.get(language(), ())), None):
        font = app.font()
        font.setFamilies([family, *font.families()])
        app.setFont(font)


def qt_translator(code: str, owner: QApplication | None = None) -> QTranslator:
    """Return the translator of Qt's own texts, which is empty if Qt lacks that language."""
    translator, folder = QTranslator(owner), QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    translator.load(QLocale(code), "qtbase", "_", folder)
    return translator


def _number_locale() -> QLocale:
    """Return the system's locale, or the C locale if the program's region writes numbers differently."""
    system = QLocale.system()
    agrees = (system.decimalPoint(), system.zeroDigit()) == (region().decimal_mark, "0")
    return system if agrees else QLocale.c()
