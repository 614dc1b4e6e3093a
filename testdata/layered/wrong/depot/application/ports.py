from typing import Protocol

from depot.domain.parcel import Parcel


class Parcels(Protocol):
    def find_by_code(self, code: str) -> Parcel | None: ...

    def save(self, parcel: Parcel) -> None: ...
