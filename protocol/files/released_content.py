"""The content that releases have shipped, so that a verdict can tell it from a table's own."""

from engine.content.loading import ContentFiles
from protocol.encoding import digest

_RELEASES = {
    "934312040736e7bc4b8d049a3efbf95b0849dd57f689b6bef0525a6594f32d43": "1.0.0",  # both maps
    "8dcd8217b25c48bbf04c824f0cbc5ad547a5256ed164b879c70060417d0eec2b": "1.0.0",  # voyage
    "39a45819b11b4f449e149dfab6e7f59e367258d88976c11354c0d4c6f3970778": "1.0.0",  # merchant
    "96eb569c5f4dc33bced5fa60dccd35386022352d753c3ff542ac4464658a1db9": "1.1.0",
    "38fd155443ddbdc713b0d6b0b980ecd853a30d4a7116e49b798075858435d8ae": "1.1.0",
    "fef56b3dab79bf74470fb62aed3de1f33b8ee4e7ee3b1b327c174235cebfbd1e": "1.1.0",
    "d21b27674f399217b543c76cdda68a5c5042f29eef3e9a50750e385a20c47694": "1.1.0",
    "6d659341fc6c72e809fc5ff74cbfcd606a7801a6077b3eb86c9375812406c8ba": "1.1.0",
    "042be69f050291ebd3cc1df45c141a6094a55eafbe48b5b1a2064679c801a695": "1.1.0",
    "a1833a2a0d6417b82b2ff50104b4f2739b9a196ca1a06c2a2c84a57ebf4ed439": "1.1.0",
    "acab7dea33ddb397033e197793cf4e029291563a9faa786852f0915fb26e2915": "1.1.0",
    "db7a4fcb5c0b17e4c6f407d443576ec7498721fb48dfdec80b71b058fa300299": "1.1.0",
    "e8f617d56be2b01a02fbbb6d1ba6b15ff84daa220d691cf52c0ec6864993f3cd": "1.1.0",
    "52a9076bd21f41460da3a877889afa1ed5edba0ab71d9263ff27b36e65969949": "1.1.0",
    "918334652c3aabb9425bb66f020f38be8328c7e3fbd6fce06b2f8372504fce30": "1.1.0",
    "5d0808eb7794b8f9e478df5a4f6520630d7e5cbcef01bf36bd7164d8f357f1ff": "1.1.0",
    "38064914a7626f4bf0cc897c2c0c3ec00b0767d91ad50f7be9b2ba4279d7a9fa": "1.1.0",
    "6265e5ae31537499624d07356380f9bd9d2c7d5b7f3fa1e20be63603dfeeda47": "1.1.0",
}


def content_digest(files: ContentFiles) -> bytes:
    return digest("content", files)


def release_of(files: ContentFiles) -> str | None:
    """The first release that shipped exactly these files."""
    return _RELEASES.get(content_digest(files).hex())
