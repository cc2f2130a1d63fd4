"""What an analyst looks at: calibrated spectra and maps of one signal. None of it decides a verdict."""
