"""The damage found on opening a bearing, in the classes of ISO 15243."""

from dataclasses import dataclass

from engine.core.bearings.places import Place
from engine.core.language.phrases import Phrase, phrase

# The history stores the keys.
DAMAGE_MODES: dict[str, Phrase] = {
    "fatigue": phrase("Fatigue"),
    "fatigue_subsurface": phrase("Fatigue, subsurface initiated"),
    "fatigue_surface": phrase("Fatigue, surface initiated"),
    "wear": phrase("Wear"),
    "wear_abrasive": phrase("Wear, abrasive"),
    "wear_adhesive": phrase("Wear, adhesive"),
    "corrosion": phrase("Corrosion"),
    "corrosion_moisture": phrase("Corrosion, moisture"),
    "corrosion_fretting": phrase("Corrosion, fretting"),
    "corrosion_false_brinelling": phrase("Corrosion, false brinelling"),
    "electrical_erosion": phrase("Electrical erosion"),
    "electrical_erosion_excessive_current": phrase("Electrical erosion, excessive current"),
    "electrical_erosion_leakage": phrase("Electrical erosion, current leakage"),
    "plastic_deformation": phrase("Plastic deformation"),
    "plastic_deformation_overload": phrase("Plastic deformation, overload"),
    "plastic_deformation_indentation": phrase("Plastic deformation, indentation"),
    "cracking": phrase("Cracking and fracture"),
    "cracking_forced": phrase("Cracking and fracture, forced"),
    "cracking_fatigue": phrase("Cracking and fracture, fatigue"),
    "cracking_thermal": phrase("Cracking and fracture, thermal"),
}


@dataclass(frozen=True)
class Damage:
    place: Place
    mode: str = ""  # a key of DAMAGE_MODES, or blank if it was not classified
    length_mm: float | None = None  # in the direction of rolling
    width_mm: float | None = None
