package dev.sluice.pipelines.xml;

import dev.sluice.model.Location;
import dev.sluice.model.Mistake;
import java.io.IOException;
import java.io.InputStream;
import java.io.UnsupportedEncodingException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.Attributes;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.ext.DefaultHandler2;
import org.xml.sax.helpers.LocatorImpl;

/**
 * Reads one XML file into elements that know their lines. It refuses a DOCTYPE, so it opens nothing
 * else.
 */
final class ElementReader extends DefaultHandler2 {
  /** What the names of XInclude's elements start with, whatever prefix the file gives them. */
  static final String XINCLUDE = "xi:";

  private static final int MAX_DEPTH = 50;

  /** Gives the elements and text that an include stands for, as the content of one element. */
  @FunctionalInterface
  interface Resolver {
    Element content(Element include);
  }

  private record Open(
      String name,
      Map<String, String> attributes,
      List<Element> children,
      StringBuilder text,
      Location location) {
    Open(String name, Location location) {
      this(name, new LinkedHashMap<>(), new ArrayList<>(), new StringBuilder(), location);
    }

    Element closed() {
      return new Element(name, attributes, children, text.toString(), location);
    }
  }

  private final String file;
  private final Resolver resolver;
  private final Deque<Open> open = new ArrayDeque<>();
  private Locator locator = new LocatorImpl();

  private ElementReader(String file, Resolver resolver) {
    this.file = file;
    this.resolver = resolver;
  }

  /** Gives the document, whose child is the root element. */
  static Element read(String file, InputStream in, Resolver resolver) throws IOException {
    ElementReader reader = new ElementReader(file, resolver);
    reader.open.push(new Open("the file", new Location(file, 1)));
    try {
      SAXParserFactory factory = SAXParserFactory.newDefaultNSInstance();
      factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
      SAXParser parser = factory.newSAXParser();
      parser.setProperty("http://xml.org/sax/properties/lexical-handler", reader);
      parser.parse(in, reader);
    } catch (SAXParseException e) {
      throw new Mistake(new Location(file, e.getLineNumber()), "not valid XML: " + e.getMessage());
    } catch (UnsupportedEncodingException e) {
      throw new Mistake(new Location(file, 1), "unknown encoding '" + e.getMessage() + "'");
    } catch (SAXException | ParserConfigurationException e) {
      throw new IllegalStateException(e);
    }
    return reader.open.pop().closed();
  }

  @Override
  public void setDocumentLocator(Locator locator) {
    this.locator = locator;
  }

  @Override
  public void startDTD(String name, String publicId, String systemId) {
    throw new Mistake(
        here(),
        "a job file must not have a DOCTYPE; use {{variables}} or XInclude in place of entities");
  }

  @Override
  public void startElement(
      String namespace, String localName, String spelled, Attributes attributes) {
    if (open.size() > MAX_DEPTH) {
      throw new Mistake(here(), "past the limit of " + MAX_DEPTH + " levels");
    }
    Open element =
        new Open(
            namespace.matches("http://www\\.w3\\.org/200[13]/XInclude")
                ? XINCLUDE + localName
                : localName,
            here());
    for (int i = 0; i < attributes.getLength(); i++) {
      element.attributes().put(attributes.getQName(i), attributes.getValue(i));
    }
    open.push(element);
  }

  @Override
  public void characters(char[] characters, int start, int length) {
    open.element().text().append(characters, start, length);
  }

  @Override
  public void endElement(String namespace, String localName, String spelled) {
    Element element = open.pop().closed();
    if (element.name().equals(XINCLUDE + "include")) {
      Element content = resolver.content(element);
      open.element().children().addAll(content.children());
      open.element().text().append(content.text());
    } else {
      open.element().children().add(element);
    }
  }

  private Location here() {
    return new Location(file, locator.getLineNumber());
  }
}
