"""The site's typefaces for the PDF. Typst reads neither the web's format nor a variable font."""

from tools.site.vendor import Package

FAMILIES = (
    Package(
        "@expo-google-fonts/source-serif-4",
        "0.4.2",
        "7X2w5KT0n/pxRXr5Ogv6W35D004IbCXUouTCr9VCh9bSlSWbryyvk8/ovXNOaJLOJV8QeIDnX0hIppgH0UZ8sA==",
    ),
    Package(
        "@expo-google-fonts/source-sans-3",
        "0.4.1",
        "sxsO4kfxQnVMT6ri/yWiBefkgem6suvc7KWJ4m/kWGTGqxkGouxG7MQsZ8XR6wqasxYZxdWK1gtusMBLSZDiiA==",
    ),
    Package(
        "@expo-google-fonts/inconsolata",
        "0.4.2",
        "4U9XnnqMK30hbCrGoioCyHxzPdLorY7LV6toNKnBxjVJU04vv9GI/GA+0XjlrKev/iONL8kaPqXCETf52ocGFA==",
    ),
)


def options() -> list[str]:
    """For Typst, which then sets the same pages on every machine."""
    return ["--ignore-system-fonts", *(f"--font-path={family.folder()}" for family in FAMILIES)]
