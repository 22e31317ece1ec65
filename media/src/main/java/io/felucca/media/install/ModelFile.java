package io.felucca.media.install;

/** The installed networks. Each has a checksum, because OpenCV can crash on a damaged file. */
public enum ModelFile {
    BLAZEFACE_128(
            "blazeface-128.onnx",
            "sha512-+x/hMpg1iceNlXa9UWIjfZPidCZu0PJWS72+8Px/TRP7rUqZ4fcQ/0JimjTEKFt26sWBu/DVNRY++VMWNIka5Q=="),
    BLAZEFACE_256(
            "blazeface-256.onnx",
            "sha512-n0ek152KAa3MrE0TtMRPXWSVOFq8jI7PzPV6kfoY26XEOYZt6qKkkVj0+bPQ2D5V5kQqh4biIxjw0NI1cbE+Sw=="),
    RESNET(
            "dlib-resnet.onnx",
            "sha512-Oa6oeyLcyZ1rRBQN6ogaatiqLZPUOsWP4fG1V4JpSjlEp1PZGiWqxl2n8AmyiL4aNKOyXd66DUcURaHX4dnH/g==");

    private final String fileName;
    private final String integrity;

    ModelFile(String fileName, String integrity) {
        this.fileName = fileName;
        this.integrity = integrity;
    }

    String fileName() {
        return fileName;
    }

    boolean is(byte[] content) {
        return Digests.integrity(content).equals(integrity);
    }
}
