from depot.application.ports import Parcels


class UnknownParcel(Exception):
    pass


def insure(parcels: Parcels, code: str, euros: int) -> int:
    parcel = parcels.find_by_code(code)
    if parcel is None:
        raise UnknownParcel(code)
    insured = parcel.insured(euros)
    parcels.save(insured)
    return insured.cover
