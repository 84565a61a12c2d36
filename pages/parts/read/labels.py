"""What the page calls the engine's verdicts, scripts and forms of digits."""

from engine.messages import message

VERDICTS = {
    "sure": message("Sure"),
    "not sure": message("Not sure"),
    "no ink": message("No ink"),
    "unreadable": message("Unreadable"),
}
SCRIPTS = {"persian": message("Persian"), "western": message("Western")}
# A form's own name is part of the key under which drawn digits are cached.
FORMS: dict[str, str] = {
    name: name
    for name in (
        message("ring"),
        message("dot"),
        message("upright"),
        message("one tooth"),
        message("flat"),
        message("two teeth"),
        message("shallow"),
        message("hooked"),
        message("open"),
        message("heart"),
        message("drop"),
        message("angled"),
        message("pointed"),
        message("looped"),
        message("oval"),
        message("plain"),
        message("flagged"),
        message("footed"),
        message("round"),
        message("flat-topped"),
        message("closed"),
        message("barred"),
        message("crossed"),
        message("two rings"),
        message("straight"),
        message("curled"),
    )
}
