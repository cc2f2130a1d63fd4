"""How big located damage is: the defect's length, and the stage of damage."""
