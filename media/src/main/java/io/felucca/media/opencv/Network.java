package io.felucca.media.opencv;

import java.util.ArrayList;
import java.util.List;
import org.opencv.core.Mat;
import org.opencv.core.MatOfByte;
import org.opencv.dnn.Dnn;
import org.opencv.dnn.Net;

/** An ONNX network with one input, run by OpenCV. Thread-safe: each concurrent caller runs a copy of its own. */
public final class Network {
    private final Pool<Net> copies;
    private final List<String> outputs;

    /**
     * The network is not read until it first runs.
     *
     * @param outputs the names of those that are wanted, or none for all
     * @param fuse whether OpenCV may merge layers, which is faster, but which it does wrongly for some networks
     */
    public Network(byte[] onnx, List<String> outputs, boolean fuse) {
        this.outputs = List.copyOf(outputs);
        this.copies = new Pool<>(() -> {
            try (Mats mats = new Mats()) {
                MatOfByte file = new MatOfByte(onnx);
                mats.keep(file);
                Net net = Dnn.readNetFromONNX(file);
                net.enableFusion(fuse);
                return net;
            }
        });
    }

    /**
     * The outputs for one input.
     *
     * @throws org.opencv.core.CvException if OpenCV cannot read the network, or the input does not fit it
     */
    public List<Tensor> run(Mat input) {
        return copies.use(net -> {
            try (Mats mats = new Mats()) {
                List<Mat> results = new ArrayList<>();
                net.setInput(input);
                net.forward(results, outputs.isEmpty() ? net.getUnconnectedOutLayersNames() : outputs);
                results.forEach(mats::keep);
                return results.stream().map(result -> new Tensor(result, mats)).toList();
            }
        });
    }
}
