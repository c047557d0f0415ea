"""The menus that say how a file is written. A training table and a file of new rows both have them."""

from mlr_core.lab.settings.declaration import Control

_ENCODINGS = {
    "": "UTF-8 or Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "koi8-r": "Cyrillic (KOI8)",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "gb18030": "Chinese (GBK)",
    "cp950": "Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "euc-jp": "Japanese (EUC)",
    "cp949": "Korean",
    "mac-roman": "Old Mac",
    "cp850": "DOS",
    "utf-16-le": "UTF-16",
}
ENCODING = Control("menu", "Encoding", "If names look wrong, choose the file's script.", _ENCODINGS)
DECIMAL_MARK = Control(
    "menu",
    "Decimal mark",
    "Needed only where a number such as 1,234 could be read in two ways.",
    {"auto": "Auto", ".": "Point", ",": "Comma"},
)
