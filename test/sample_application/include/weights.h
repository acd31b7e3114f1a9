#pragma once
#include "nested/weights.h"

#define SIDE_WEIGHT ((1.0f - CENTRE_WEIGHT) / 2)
