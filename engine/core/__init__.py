"""What every other part uses: recordings, speeds, bearings, units, errors and phrases."""
