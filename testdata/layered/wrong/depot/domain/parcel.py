from dataclasses import dataclass


@dataclass
class Parcel:
    code: str
    cover: int = 0

    def insured(self, euros: int) -> "Parcel":
        self.cover = euros
        return self
