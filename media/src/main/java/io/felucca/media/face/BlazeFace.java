package io.felucca.media.face;

import io.felucca.media.detect.Box;
import io.felucca.media.opencv.Mats;
import io.felucca.media.opencv.Network;
import io.felucca.media.opencv.Tensor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.opencv.core.CvType;
import org.opencv.core.Mat;
import org.opencv.imgproc.Imgproc;

/**
 * MediaPipe's BlazeFace detector (Bazarevsky and others, 2019). It sees faces that span an eighth of its input or more,
 * and places their eyes, nose and mouth.
 */
final class BlazeFace implements Search, Examiner {
    /** Scores for the grids of 16 and 8 cells a side, and then the places for each. */
    private static final List<String> OUTPUTS = List.of("Identity:0", "Identity_1:0", "Identity_2:0", "Identity_3:0");

    /** A box's centre and size, and then six points. */
    private static final int NUMBERS_PER_ANCHOR = 16;

    /** The first four points in a {@link Face}, from its centre: two eyes, the tip of the nose and the mouth. */
    private static final double[][] LANDMARKS = {{-0.175, -0.186}, {0.175, -0.186}, {0, 0.02}, {0, 0.19}};

    private static final double LEAST_SCORE = 0.3;

    /** The network's score that becomes 0.5. Seen this closely, faces get over 0.8, and other things under 0.7. */
    private static final double SURE = 0.75;

    private static final double SURROUNDINGS = 1.7;
    private static final double TILE = 0.56;

    private final Supplier<Network> network;
    private final int pixels;

    /** @param pixels the side of the network's input */
    BlazeFace(Supplier<byte[]> onnx, int pixels) {
        // With its layers fused, OpenCV 4.9 runs this network wrongly.
        this.network = new Lazy<>(() -> new Network(onnx.get(), OUTPUTS, false));
        this.pixels = pixels;
    }

    /** Looks at the whole picture, and then at up to four overlapping tiles for smaller faces. */
    @Override
    public List<Face> candidates(Scene scene) {
        Box all = scene.bounds();
        List<Face> faces =
                new ArrayList<>(detect(scene, new Face(all.centreX(), all.centreY(), scene.longestSide(), 0, 0)));
        double tile = TILE * scene.longestSide();
        if (tile >= pixels / 2.0) {
            for (double y : tileCentres(all.height(), tile)) {
                for (double x : tileCentres(all.width(), tile)) {
                    faces.addAll(detect(scene, new Face(x, y, tile, 0, 0)));
                }
            }
        }
        return faces;
    }

    private static double[] tileCentres(double length, double tile) {
        return length <= tile ? new double[] {length / 2} : new double[] {tile / 2, length - tile / 2};
    }

    /** A second look, centred and upright, places the landmarks better, and a chance pattern seldom survives it. */
    @Override
    public Face examine(Scene scene, Face candidate) {
        Face first = look(scene, candidate);
        Face last = first.score() < 0.5 ? first : look(scene, first);
        double against = Math.pow((1 - last.score()) / last.score() * SURE / (1 - SURE), 2);
        return last.withScore(1 / (1 + against));
    }

    private Face look(Scene scene, Face candidate) {
        return detect(scene, candidate.grown(SURROUNDINGS)).stream()
                .filter(candidate::collides)
                .min(Comparator.comparingDouble(face -> Math.hypot(face.x() - candidate.x(), face.y() - candidate.y())))
                .orElse(candidate.withScore(0));
    }

    private List<Face> detect(Scene scene, Face square) {
        List<Tensor> outputs;
        try (Mats mats = new Mats()) {
            Mat input = scene.patch(square, pixels, mats);
            Imgproc.cvtColor(input, input, Imgproc.COLOR_BGR2RGB);
            input.convertTo(input, CvType.CV_32F, 2 / 255.0, -1);
            outputs = network.get().run(mats.keep(input.reshape(1, new int[] {1, pixels, pixels, 3})));
        }
        List<Face> votes = new ArrayList<>();
        decode(outputs.get(0).values(), outputs.get(2).values(), 16, votes);
        decode(outputs.get(1).values(), outputs.get(3).values(), 8, votes);
        List<Face> faces = new ArrayList<>();
        for (Face best : Box.strongest(votes, Face::head, Face::collides)) {
            Face mean = votes.stream().filter(best::isNear).reduce(Votes::merge).orElse(best);
            faces.add(square.locate(mean.withScore(best.score())));
        }
        return faces;
    }

    private void decode(float[] logits, float[] places, int cells, List<Face> votes) {
        int anchorsPerCell = logits.length / (cells * cells);
        for (int anchor = 0; anchor < logits.length; anchor++) {
            double score = 1 / (1 + Math.exp(-logits[anchor]));
            if (score >= LEAST_SCORE) {
                int column = anchor / anchorsPerCell % cells;
                int row = anchor / anchorsPerCell / cells;
                Face offset = fit(places, anchor * NUMBERS_PER_ANCHOR + 4);
                votes.add(new Face(
                        (column + 0.5) / cells + offset.x() / pixels,
                        (row + 0.5) / cells + offset.y() / pixels,
                        offset.side() / pixels,
                        offset.tilt(),
                        score));
            }
        }
    }

    /** The shift, scale and rotation that bring {@link #LANDMARKS} nearest to the points, by least squares. */
    private static Face fit(float[] points, int start) {
        double meanX = 0;
        double meanY = 0;
        double meanDown = 0;
        for (int i = 0; i < LANDMARKS.length; i++) {
            meanX += points[start + 2 * i] / (double) LANDMARKS.length;
            meanY += points[start + 2 * i + 1] / (double) LANDMARKS.length;
            meanDown += LANDMARKS[i][1] / LANDMARKS.length;
        }
        double dot = 0;
        double cross = 0;
        double spread = 0;
        for (int i = 0; i < LANDMARKS.length; i++) {
            double right = LANDMARKS[i][0];
            double down = LANDMARKS[i][1] - meanDown;
            double x = points[start + 2 * i] - meanX;
            double y = points[start + 2 * i + 1] - meanY;
            dot += right * x + down * y;
            cross += right * y - down * x;
            spread += right * right + down * down;
        }
        return new Face(meanX, meanY, Math.hypot(dot, cross) / spread, Math.atan2(cross, dot), 0).moved(0, -meanDown);
    }
}
