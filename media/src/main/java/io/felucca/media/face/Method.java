package io.felucca.media.face;

import io.felucca.api.Encoded;
import io.felucca.media.image.Images;
import io.felucca.media.install.ModelFile;
import io.felucca.media.install.ModelFolder;
import io.felucca.spi.Toolbox;
import java.util.List;

/** One way to find and recognise faces. There is one for each toolbox, with and without the learned models. */
final class Method {
    private static final Search HAAR = new CascadeSearch(FaceCascade.HAAR, 1280, 20, 1.15);
    private static final Search LBP = new CascadeSearch(FaceCascade.LBP, 960, 34, 1.2);
    private static final Search BLAZEFACE = new BlazeFace(() -> installed(ModelFile.BLAZEFACE_256), 256);
    private static final Examiner BY_CASCADES = new CascadeExaminer();
    private static final Examiner BY_BLAZEFACE = new BlazeFace(() -> installed(ModelFile.BLAZEFACE_128), 128);
    private static final Describer PATTERNS = new BinaryPatterns();
    private static final Describer RESNET = new ResNet(() -> installed(ModelFile.RESNET));

    private static final Method FAST = new Method("LBP cascade", new Finder(List.of(LBP), BY_CASCADES), PATTERNS);
    private static final Method ACCURATE = new Method("Haar cascade", new Finder(List.of(HAAR), BY_CASCADES), PATTERNS);
    private static final Method FAST_LEARNED =
            new Method("BlazeFace", new Finder(List.of(BLAZEFACE), BY_BLAZEFACE), PATTERNS);
    private static final Method ACCURATE_LEARNED =
            new Method("BlazeFace and Haar cascade", new Finder(List.of(BLAZEFACE, HAAR), BY_BLAZEFACE), RESNET);

    private final String finderName;
    private final Finder finder;
    private final Describer describer;
    private final Encoded.Derivation<List<float[]>> points = this::describe;

    private Method(String finderName, Finder finder, Describer describer) {
        this.finderName = finderName;
        this.finder = finder;
        this.describer = describer;
    }

    static Method of(Toolbox toolbox, boolean learned) {
        return switch (toolbox) {
            case FAST -> learned ? FAST_LEARNED : FAST;
            case ACCURATE -> learned ? ACCURATE_LEARNED : ACCURATE;
        };
    }

    String finderName() {
        return finderName;
    }

    Finder finder() {
        return finder;
    }

    Describer describer() {
        return describer;
    }

    /** A point for each face in the image. They are computed once for a value. */
    List<float[]> points(Encoded image) {
        return image.get(points);
    }

    private List<float[]> describe(Encoded image) {
        List<Face> faces = finder.subjects(image);
        if (faces.isEmpty()) {
            return List.of();
        }
        try (Scene scene = new Scene(Images.pixels(image))) {
            return faces.stream().map(face -> describer.describe(scene, face)).toList();
        }
    }

    private static byte[] installed(ModelFile file) {
        return ModelFolder.ofUser().read(file);
    }
}
