#include "state/registry.h"

#include <string.h>

enum { FIRST_CAPACITY = 64, PAGE_ENTRIES = 128 };

void registry_init(registry *self, memory_quota *quota, const settings *config)
{
    *self = (registry){.quota = quota};
    self->limits[ENTRY_MAP] = config->number[SETTING_MAX_MAPS];
    self->limits[ENTRY_SCENE] = config->number[SETTING_MAX_SCENES];
    pthread_mutex_init(&self->mutex, nullptr);
}

void registry_destroy(registry *self)
{
    for (size_t i = 0; i < self->size; i++)
        entry_release(self->entries[i]);
    memory_free(self->entries);
    pthread_mutex_destroy(&self->mutex);
}

/// Returns the entry with that name, or null, and sets `index` to its index or insertion point.
static entry *search_by_name(const registry *self, const char *name, size_t *index)
{
    size_t low = 0, high = self->size;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = strcmp(name, self->entries[middle]->name);
        if (order == 0) {
            *index = middle;
            return self->entries[middle];
        }
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    *index = low;
    return nullptr;
}

entry *registry_find(registry *self, const char *name)
{
    size_t index;
    pthread_mutex_lock(&self->mutex);
    entry *found = search_by_name(self, name, &index);
    if (found)
        entry_retain(found);
    pthread_mutex_unlock(&self->mutex);
    return found;
}

static registry_result insert_entry(registry *self, size_t index, entry *new_entry)
{
    if (self->counts[new_entry->kind] >= self->limits[new_entry->kind])
        return REGISTRY_FULL;
    if (self->size == self->capacity) {
        size_t capacity = self->capacity ? 2 * self->capacity : FIRST_CAPACITY;
        entry **entries = memory_resize(self->quota, self->entries, capacity * sizeof(entry *));
        if (!entries)
            return REGISTRY_NO_MEMORY;
        self->entries = entries;
        self->capacity = capacity;
    }
    entry **slot = &self->entries[index];
    memmove(slot + 1, slot, (self->size++ - index) * sizeof(entry *));
    *slot = entry_retain(new_entry);
    self->counts[new_entry->kind]++;
    return REGISTRY_DONE;
}

static void replace_entry(registry *self, size_t index, entry *new_entry)
{
    entry **slot = &self->entries[index];
    entry *old_entry = *slot;
    if (new_entry) {
        *slot = entry_retain(new_entry);
    } else {
        memmove(slot, slot + 1, (--self->size - index) * sizeof(entry *));
        self->counts[old_entry->kind]--;
    }
    old_entry->removed = true;
    entry_release(old_entry); // The caller holds a reference, so nothing is freed under the mutex.
}

registry_result registry_swap(registry *self, entry *old_entry, entry *new_entry)
{
    registry_result result = REGISTRY_DONE;
    size_t index;
    pthread_mutex_lock(&self->mutex);
    if (search_by_name(self, old_entry ? old_entry->name : new_entry->name, &index) != old_entry)
        result = REGISTRY_RACED;
    else if (old_entry)
        replace_entry(self, index, new_entry);
    else
        result = insert_entry(self, index, new_entry);
    pthread_mutex_unlock(&self->mutex);
    return result;
}

registry_result registry_put_map(registry *self, entry *new_entry)
{
    registry_result result = REGISTRY_RACED;
    for (bool taken = false; result == REGISTRY_RACED && !taken;) {
        entry *old_entry = registry_find(self, new_entry->name);
        taken = old_entry && old_entry->kind != ENTRY_MAP;
        if (!taken)
            result = registry_swap(self, old_entry, new_entry);
        entry_release(old_entry);
    }
    return result;
}

/// Retains the entries that follow `cursor`, and advances it to the last of them.
static size_t retain_page(registry *self, char cursor[MAX_NAME_BYTES + 1], entry **page)
{
    size_t index, count = 0;
    pthread_mutex_lock(&self->mutex);
    if (search_by_name(self, cursor, &index))
        index++;
    while (count < PAGE_ENTRIES && index < self->size)
        page[count++] = entry_retain(self->entries[index++]);
    pthread_mutex_unlock(&self->mutex);
    if (count)
        memcpy(cursor, page[count - 1]->name, MAX_NAME_BYTES + 1);
    return count;
}

void registry_visit(registry *self, entry_kind kind, registry_visitor *visit, void *context)
{
    char cursor[MAX_NAME_BYTES + 1] = "";
    entry *page[PAGE_ENTRIES];
    for (size_t count; (count = retain_page(self, cursor, page)) > 0;) {
        for (size_t i = 0; i < count; i++) {
            if (page[i]->kind == kind)
                visit(context, page[i]);
            entry_release(page[i]);
        }
    }
}

void registry_visit_if_unused(registry *self, entry *item, registry_visitor *visit, void *context)
{
    pthread_mutex_lock(&self->mutex);
    if (!item->removed && item->ref_count == 2) // The registry's and the caller's.
        visit(context, item);
    pthread_mutex_unlock(&self->mutex);
}
