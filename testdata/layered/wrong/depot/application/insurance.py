from typing import Callable

from fastapi import HTTPException

from depot.application.ports import Parcels


def use_case(function: Callable[..., int]) -> Callable[..., int]:
    return function


@use_case
def insure(parcels: Parcels, code: str, euros: int) -> int:
    if not code:
        raise HTTPException(404, "no such parcel")
    parcel = parcels.find_by_code(code)
    insured = parcel.insured(euros)
    parcels.save(insured)
    return insured.cover
