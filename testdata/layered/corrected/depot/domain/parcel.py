from dataclasses import dataclass, replace

MOST_COVER = 5000


class TooMuchCover(Exception):
    pass


@dataclass(frozen=True)
class Parcel:
    code: str
    cover: int = 0

    def insured(self, euros: int) -> "Parcel":
        if euros > MOST_COVER:
            raise TooMuchCover(euros)
        return replace(self, cover=euros)
