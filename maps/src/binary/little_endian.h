/// Loads little-endian integers from unaligned memory.
#pragma once

#include <stdint.h>

static inline uint16_t load_u16(const char *bytes)
{
    return (uint16_t)((uint8_t)bytes[0] | (uint8_t)bytes[1] << 8);
}

static inline int16_t load_i16(const char *bytes)
{
    return (int16_t)load_u16(bytes);
}

static inline uint32_t load_u32(const char *bytes)
{
    return load_u16(bytes) | (uint32_t)load_u16(bytes + 2) << 16;
}
