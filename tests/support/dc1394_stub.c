/* A FireWire bus with cameras on it, behind libdc1394's own headers. It is linked against the real library, which
 * supplies all that needs no camera. It keeps the real frame ring's rules, and counts every breach of them. */
#include <dc1394/dc1394.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

#define RING_MAX 16
#define BYTES_MAX (1280 * 960 * 3)
#define FORMAT7 DC1394_VIDEO_MODE_FORMAT7_0

/* Set or read by the tests. */
int stub_cameras, stub_stalled, stub_no_bus, stub_no_stamps, stub_bmode, stub_depth, stub_filter;
int stub_breaches, stub_held, stub_transmitting, stub_mode, stub_rate, stub_speed, stub_operation, stub_packet;
int stub_left, stub_top, stub_width, stub_height, stub_coding;
static char failing[64];
static int failure;
static struct { double since; uint8_t bytes[BYTES_MAX]; } scenes[2];

static struct {
    int size, timer, next_filled, next_out, next_in;
    double last_tick;
    enum { EMPTY, FILLED, LENT } state[RING_MAX];
    dc1394video_frame_t frames[RING_MAX];
} ring;

static double seconds(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

void stub_fail(const char *function, int code) { strncpy(failing, function, sizeof failing - 1); failure = code; }

void stub_show(const uint8_t *bytes, int count) {
    scenes[0] = scenes[1];
    scenes[1].since = 1e18;
    memcpy(scenes[1].bytes, bytes, count);
    scenes[1].since = seconds(CLOCK_MONOTONIC);
}

static int gone(dc1394camera_t *camera) { return !(stub_cameras >> (camera->guid & 15) & 1); }
#define ASK(camera) if (!strcmp(failing, __func__)) return failure; if (gone(camera)) return DC1394_FAILURE
#define PAIR(name, a, b) dc1394error_t name(dc1394camera_t *camera, dc1394video_mode_t mode, uint32_t *x, uint32_t *y) \
    { ASK(camera); *x = a; *y = b; return DC1394_SUCCESS; }

dc1394_t *dc1394_new(void) { return stub_no_bus ? NULL : (stub_held++, malloc(1)); }
void dc1394_free(dc1394_t *context) { stub_held--; free(context); }

dc1394error_t dc1394_camera_enumerate(dc1394_t *context, dc1394camera_list_t **list) {
    stub_held++;
    *list = calloc(1, sizeof **list);
    (*list)->ids = calloc(4, sizeof *(*list)->ids);
    for (int bit = 0; bit < 4; bit++)
        if (stub_cameras >> bit & 1) (*list)->ids[(*list)->num++].guid = 0x00b09d0100a01a00ull + bit;
    return DC1394_SUCCESS;
}

void dc1394_camera_free_list(dc1394camera_list_t *list) { stub_held--; free(list->ids); free(list); }

dc1394camera_t *dc1394_camera_new(dc1394_t *context, uint64_t guid) {
    if (!strcmp(failing, __func__)) return NULL;
    dc1394camera_t *camera = malloc(sizeof *camera);
    *camera = (dc1394camera_t){.guid = guid, .vendor = "Stub", .model = "Eye", .bmode_capable = stub_bmode};
    stub_held++;
    return camera;
}

void dc1394_camera_free(dc1394camera_t *camera) { stub_breaches += ring.size != 0; stub_held--; free(camera); }

static double period(void) {
    if (stub_mode == FORMAT7) return (double)ring.frames[0].image_bytes / stub_packet / 8000;
    return 1 / (1.875 * (1 << (stub_rate - DC1394_FRAMERATE_MIN)));
}

dc1394error_t dc1394_video_set_transmission(dc1394camera_t *camera, dc1394switch_t on) {
    ASK(camera);
    stub_transmitting = on;
    if (on && ring.size) {
        struct timespec step = {period(), (period() - (int)period()) * 1e9};
        ring.last_tick = seconds(CLOCK_MONOTONIC);
        timerfd_settime(ring.timer, 0, &(struct itimerspec){step, step}, NULL);
    }
    return DC1394_SUCCESS;
}

#define SETTER(name, type, variable) dc1394error_t name(dc1394camera_t *camera, type value) \
    { ASK(camera); stub_breaches += stub_transmitting; variable = value; return DC1394_SUCCESS; }
SETTER(dc1394_video_set_operation_mode, dc1394operation_mode_t, stub_operation)
SETTER(dc1394_video_set_iso_speed, dc1394speed_t, stub_speed)
SETTER(dc1394_video_set_mode, dc1394video_mode_t, stub_mode)
SETTER(dc1394_video_set_framerate, dc1394framerate_t, stub_rate)

dc1394error_t dc1394_video_get_supported_modes(dc1394camera_t *camera, dc1394video_modes_t *modes) {
    ASK(camera);
    *modes = (dc1394video_modes_t){9, {
        DC1394_VIDEO_MODE_160x120_YUV444, DC1394_VIDEO_MODE_320x240_YUV422, DC1394_VIDEO_MODE_640x480_YUV411,
        DC1394_VIDEO_MODE_640x480_YUV422, DC1394_VIDEO_MODE_640x480_RGB8, DC1394_VIDEO_MODE_640x480_MONO8,
        DC1394_VIDEO_MODE_640x480_MONO16, DC1394_VIDEO_MODE_EXIF, FORMAT7}};
    return DC1394_SUCCESS;
}

dc1394error_t dc1394_video_get_supported_framerates(dc1394camera_t *camera, dc1394video_mode_t mode,
                                                    dc1394framerates_t *rates) {
    ASK(camera);
    *rates = (dc1394framerates_t){3, {DC1394_FRAMERATE_7_5, DC1394_FRAMERATE_15, DC1394_FRAMERATE_30}};
    return DC1394_SUCCESS;
}

PAIR(dc1394_format7_get_max_image_size, 1036, 776)
PAIR(dc1394_format7_get_unit_size, 8, 2)
PAIR(dc1394_format7_get_unit_position, 4, 0)
PAIR(dc1394_format7_get_packet_parameters, 8, 4096)

dc1394error_t dc1394_format7_get_color_codings(dc1394camera_t *camera, dc1394video_mode_t mode,
                                               dc1394color_codings_t *codings) {
    ASK(camera);
    *codings = (dc1394color_codings_t){
        3, {DC1394_COLOR_CODING_MONO8, DC1394_COLOR_CODING_RAW8, DC1394_COLOR_CODING_RAW16}};
    return DC1394_SUCCESS;
}

dc1394error_t dc1394_format7_set_roi(dc1394camera_t *camera, dc1394video_mode_t mode, dc1394color_coding_t coding,
                                     int32_t packet, int32_t left, int32_t top, int32_t width, int32_t height) {
    ASK(camera);
    if (width % 8 || height % 2 || left % 4 || top % 2 || left + width > 1036 || top + height > 776)
        return DC1394_FORMAT7_ERROR_FLAG_1;
    stub_coding = coding, stub_left = left, stub_top = top, stub_width = width, stub_height = height;
    stub_packet = packet == DC1394_USE_MAX_AVAIL ? 4096 : packet;
    return DC1394_SUCCESS;
}

dc1394error_t dc1394_format7_set_packet_size(dc1394camera_t *camera, dc1394video_mode_t mode, uint32_t packet) {
    ASK(camera);
    if (!packet || packet % 8 || packet > 4096) return DC1394_FORMAT7_ERROR_FLAG_2;
    stub_packet = packet;
    return DC1394_SUCCESS;
}

dc1394error_t dc1394_capture_setup(dc1394camera_t *camera, uint32_t buffers, uint32_t flags) {
    ASK(camera);
    if (ring.size) return DC1394_CAPTURE_IS_RUNNING;
    dc1394video_frame_t frame = {.size = {stub_width, stub_height}, .color_coding = stub_coding,
                                 .color_filter = stub_filter, .yuv_byte_order = DC1394_BYTE_ORDER_UYVY};
    if (stub_mode != FORMAT7) {
        dc1394_get_image_size_from_video_mode(camera, stub_mode, frame.size, frame.size + 1);
        dc1394_get_color_coding_from_video_mode(camera, stub_mode, &frame.color_coding);
        frame.color_filter = 0;
    }
    uint32_t bits;
    dc1394_get_color_coding_bit_size(frame.color_coding, &bits);
    frame.data_depth = stub_depth;
    frame.stride = frame.size[0] * bits / 8;
    frame.image_bytes = frame.stride * frame.size[1];
    memset(&ring, 0, sizeof ring);
    ring.timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK);
    for (; ring.size < (int)buffers; ring.size++) {
        frame.image = mmap(NULL, frame.image_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        ring.frames[ring.size] = frame;
    }
    stub_held++;
    return DC1394_SUCCESS;
}

dc1394error_t dc1394_capture_stop(dc1394camera_t *camera) {
    if (!ring.size) return stub_breaches++, DC1394_CAPTURE_IS_NOT_SET;
    while (ring.size--) munmap(ring.frames[ring.size].image, ring.frames[ring.size].image_bytes);
    ring.size = 0;
    close(ring.timer);
    stub_held--;
    return DC1394_SUCCESS;
}

int dc1394_capture_get_fileno(dc1394camera_t *camera) { return ring.timer; }

/* Each period, the camera sends what it saw a period before that. A full ring drops it. */
static void fill(dc1394camera_t *camera) {
    uint64_t ticks = 0;
    if (read(ring.timer, &ticks, sizeof ticks) < 0) return;
    while (ticks--) {
        double sent_at = ring.last_tick;
        ring.last_tick += period();
        if (gone(camera) || stub_stalled || !stub_transmitting || ring.state[ring.next_filled] != EMPTY) continue;
        dc1394video_frame_t *frame = &ring.frames[ring.next_filled];
        memcpy(frame->image, scenes[scenes[1].since <= sent_at - period()].bytes, frame->image_bytes);
        frame->timestamp = stub_no_stamps ? 0 : (sent_at + seconds(CLOCK_REALTIME) - seconds(CLOCK_MONOTONIC)) * 1e6;
        ring.state[ring.next_filled] = FILLED;
        ring.next_filled = (ring.next_filled + 1) % ring.size;
    }
}

dc1394error_t dc1394_capture_dequeue(dc1394camera_t *camera, dc1394capture_policy_t policy,
                                     dc1394video_frame_t **frame) {
    *frame = NULL;
    if (!strcmp(failing, __func__)) return failure;
    if (!ring.size || policy != DC1394_CAPTURE_POLICY_POLL) return stub_breaches++, DC1394_FAILURE;
    fill(camera);
    if (ring.state[ring.next_out] == FILLED) {
        ring.state[ring.next_out] = LENT;
        *frame = &ring.frames[ring.next_out];
        ring.next_out = (ring.next_out + 1) % ring.size;
    }
    return DC1394_SUCCESS;
}

dc1394error_t dc1394_capture_enqueue(dc1394camera_t *camera, dc1394video_frame_t *frame) {
    if (!ring.size || frame != &ring.frames[ring.next_in] || ring.state[ring.next_in] != LENT)
        return stub_breaches++, DC1394_INVALID_ARGUMENT_VALUE;
    fill(camera);
    memset(frame->image, 0x55, frame->image_bytes);
    ring.state[ring.next_in] = EMPTY;
    ring.next_in = (ring.next_in + 1) % ring.size;
    return DC1394_SUCCESS;
}
