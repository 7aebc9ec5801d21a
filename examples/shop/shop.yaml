# The channel that the manual's examples ask for.
pricing:
  channels:
    de: {currency: EUR, public: true, time_zone: Europe/Berlin}
