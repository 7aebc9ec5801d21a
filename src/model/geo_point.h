/* A place on the earth, which counts as a sphere. */
#ifndef AISLE_MODEL_GEO_POINT_H
#define AISLE_MODEL_GEO_POINT_H

#include "base/slice.h"

/* In degrees. */
typedef struct geo_point {
    double latitude;
    double longitude;
} geo_point;

typedef struct geo_circle {
    geo_point centre;
    double kilometres; /* its edge belongs to it */
} geo_circle;

/* Two plain decimals within their ranges, with a comma between them: `52.52,13.405`. */
bool geo_point_parse(geo_point *out, slice text);

/* Along a great circle. */
double geo_kilometres_between(geo_point from, geo_point to);

#endif
